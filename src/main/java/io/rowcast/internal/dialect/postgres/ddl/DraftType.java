package io.rowcast.internal.dialect.postgres.ddl;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.postgres.catalog.BuiltInTypes;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A type that DDL creates: an enum if it has labels, a domain if it has a base, else one that is not modelled. */
final class DraftType extends Draft {

    final @Nullable List<String> labels;
    final @Nullable TypeUse base;

    DraftType(QualifiedName name, @Nullable List<String> labels, @Nullable TypeUse base) {
        super(name);
        this.labels = labels;
        this.base = base;
    }

    SqlType build() {
        if (base != null) {
            return base.build();
        }
        String shown = BuiltInTypes.displayName(name.schema(), name.name());
        return labels == null ? SqlType.of(TypeKind.OTHER, shown) : SqlType.enumOf(shown, labels);
    }

    boolean dependsOn(Draft other) {
        return equals(other) || (base != null && base.dependsOn(other));
    }
}
