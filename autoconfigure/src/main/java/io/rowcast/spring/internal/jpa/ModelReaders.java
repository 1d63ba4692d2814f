package io.rowcast.spring.internal.jpa;

import io.rowcast.Row;
import io.rowcast.spring.internal.mapping.ResultValue;
import io.rowcast.spring.internal.mapping.RowMapper;
import io.rowcast.spring.internal.mapping.RowTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hibernate.collection.spi.AbstractPersistentCollection;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.DiscriminatedAssociationModelPart;
import org.hibernate.metamodel.mapping.DiscriminatorMapping;
import org.hibernate.metamodel.mapping.EmbeddableMappingType;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.EntityIdentifierMapping;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.ForeignKeyDescriptor;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.NonAggregatedIdentifierMapping;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.hibernate.metamodel.spi.EmbeddableInstantiator;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.property.access.spi.PropertyAccess;
import org.hibernate.proxy.ProxyFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.core.ResolvableType;

/**
 * Prepares readers for the parts of Hibernate's mapping model. What a row does not hold, a collection or the state of
 * an associated entity that is not fetched, is left uninitialised and without a session, so that using it throws.
 */
final class ModelReaders {

    private final SharedSessionContractImplementor session;
    private final ColumnLayout layout;

    ModelReaders(SharedSessionContractImplementor session, ColumnLayout layout) {
        this.session = session;
        this.layout = layout;
    }

    /** A detached instance of the entity, or of the subclass that the row's discriminator names. Null without an id. */
    RowMapper entity(EntityMappingType type) {
        RowMapper present = anyInstance(type);
        List<Integer> id = positions(type.getIdentifierMapping(), "id");
        return row -> allNull(id, row) ? null : present.map(row);
    }

    private RowMapper anyInstance(EntityMappingType type) {
        if (!type.hasSubclasses()) {
            return instance(type);
        }
        Map<EntityMappingType, RowMapper> concrete = new HashMap<>();
        Stream.concat(Stream.of(type), type.getSubMappingTypes().stream())
                .filter(candidate -> !candidate.isAbstract())
                .forEach(candidate -> concrete.put(candidate, instance(candidate)));
        DiscriminatorMapping discriminator = type.getDiscriminatorMapping();
        CellReader cell = discriminator(discriminator);
        RowMapper mapper = row -> {
            EntityMappingType indicated = discriminator
                    .resolveDiscriminatorValue(cell.unconverted(row))
                    .getIndicatedEntity();
            return Objects.requireNonNull(concrete.get(indicated)).map(row);
        };
        return mapper.describedAs("any subclass of " + type.getEntityName());
    }

    /** One attribute of an entity, if it has one of that name. */
    Optional<ResultValue> attribute(EntityMappingType type, String name) {
        return attributes(type).stream()
                .filter(part -> RowTypes.sameWords(name(part), name))
                .findFirst()
                .map(part -> new ResultValue(
                        name, ResolvableType.forClass(part.getJavaType().getJavaTypeClass()), reader(part)));
    }

    RowMapper embeddable(EmbeddableMappingType type, String name) {
        SelectableMapping aggregate = type.getAggregateMapping();
        if (aggregate != null) {
            return cell(aggregate, aggregate.getJdbcMapping(), name);
        }
        List<AttributeMapping> attributes = new ArrayList<>();
        type.getAttributeMappings().forEach(attributes::add);
        List<RowMapper> readers = attributes.stream().map(this::reader).toList();
        List<Integer> positions = positions(type, name);
        Function<Row, EmbeddableInstantiator> instantiator = instantiator(type);
        return row -> {
            if (!positions.isEmpty() && allNull(positions, row)) {
                return null;
            }
            @Nullable Object[] values = RowMapper.mapAll(readers, row);
            Object instance = instantiator.apply(row).instantiate(() -> values);
            for (int i = 0; i < values.length; i++) {
                tellParent(attributes.get(i), values[i], instance);
            }
            return instance;
        };
    }

    // Hibernate offers no other way to an entity's callbacks.
    @SuppressWarnings({"deprecation", "removal"})
    private RowMapper instance(EntityMappingType type) {
        List<AttributeMapping> attributes = attributes(type);
        List<RowMapper> readers = attributes.stream().map(this::reader).toList();
        RowMapper mapper = row -> {
            Object entity = type.getRepresentationStrategy().getInstantiator().instantiate();
            for (int i = 0; i < readers.size(); i++) {
                Object value = readers.get(i).map(row);
                set(attributes.get(i).getPropertyAccess(), entity, value);
                tellParent(attributes.get(i), value, entity);
            }
            session.getFactory().getEventEngine().getCallbackRegistry().postLoad(entity);
            return entity;
        };
        return mapper.describedAs(type.getEntityName());
    }

    private static List<AttributeMapping> attributes(EntityMappingType type) {
        List<AttributeMapping> attributes = new ArrayList<>();
        EntityIdentifierMapping id = type.getIdentifierMapping();
        if (id instanceof NonAggregatedIdentifierMapping composite) {
            composite.getVirtualIdEmbeddable().getAttributeMappings().forEach(attributes::add);
        } else {
            attributes.add((AttributeMapping) id);
        }
        type.getAttributeMappings().forEach(attribute -> {
            // The others are the hidden foreign keys of one-way collections.
            if (attribute.isSelectable() || attribute.isPluralAttributeMapping()) {
                attributes.add(attribute);
            }
        });
        return attributes;
    }

    private RowMapper reader(ModelPart part) {
        String name = name(part);
        RowMapper reader;
        if (part instanceof PluralAttributeMapping plural) {
            reader = collection(plural.getCollectionDescriptor());
        } else if (part instanceof EntityAssociationMapping association) {
            reader = reference(association);
        } else if (part instanceof DiscriminatedAssociationModelPart any) {
            reader = anyReference(any);
        } else if (part instanceof NonAggregatedIdentifierMapping id) {
            reader = embeddable(id.getMappedIdEmbeddableTypeDescriptor(), name);
        } else if (part instanceof EmbeddableValuedModelPart embedded) {
            reader = embeddable(embedded.getEmbeddableTypeDescriptor(), name);
        } else {
            BasicValuedModelPart basic = (BasicValuedModelPart) part;
            reader = cell(basic, basic.getJdbcMapping(), name);
        }
        return reader.describedAs("attribute " + part.getNavigableRole().getFullPath());
    }

    private CellReader cell(SelectableMapping column, JdbcMapping mapping, String attribute) {
        return new CellReader(layout.position(column, attribute), mapping, session, attribute);
    }

    private CellReader discriminator(DiscriminatorMapping discriminator) {
        return cell(discriminator, discriminator.getUnderlyingJdbcMapping(), "discriminator");
    }

    private Function<Row, EmbeddableInstantiator> instantiator(EmbeddableMappingType type) {
        if (!type.isPolymorphic()) {
            return row -> type.getRepresentationStrategy().getInstantiator();
        }
        CellReader cell = discriminator(type.getDiscriminatorMapping());
        return row -> type.findSubtypeByDiscriminator(cell.unconverted(row)).getInstantiator();
    }

    private RowMapper collection(CollectionPersister persister) {
        if (persister.isArray()) {
            throw RowTypes.mismatch(persister.getRole()
                    + " is an array in another table, which cannot be left unloaded. Make it a List, or take a record");
        }
        boolean loadsWithoutSession =
                session.getFactory().getSessionFactoryOptions().isInitializeLazyStateOutsideTransactionsEnabled();
        return row -> {
            PersistentCollection<?> collection =
                    persister.getCollectionSemantics().instantiateWrapper(null, persister, session);
            collection.setSnapshot(null, persister.getRole(), null);
            collection.unsetSession(session);
            if (loadsWithoutSession && collection instanceof AbstractPersistentCollection) {
                // It would open a session of its own, as the application. Hibernate has no method to prevent that.
                new DirectFieldAccessor(collection).setPropertyValue("allowLoadOutsideTransaction", false);
            }
            return collection;
        };
    }

    private RowMapper reference(EntityAssociationMapping association) {
        EntityMappingType target = association.getAssociatedEntityMappingType();
        Optional<ColumnLayout> joined = layout.joined(association);
        if (joined.isPresent()) {
            return new ModelReaders(session, joined.get()).entity(target);
        }
        ProxyFactory proxies = proxies(target, association);
        if (association.getSideNature() == ForeignKeyDescriptor.Nature.TARGET) {
            // The other table holds the key, so the row does not even say whether there is such an entity.
            return row -> proxies.getProxy(null, null);
        }
        String name = association.getPartName();
        ForeignKeyDescriptor foreignKey = association.getForeignKeyDescriptor();
        List<Integer> positions = positions(foreignKey.getKeyPart(), name);
        List<String> targetColumns = new ArrayList<>();
        foreignKey.visitTargetSelectables((index, column) -> targetColumns.add(column.getSelectionExpression()));
        ColumnLayout throughKey =
                (column, attribute) -> positions.get(targetColumns.indexOf(column.getSelectionExpression()));
        RowMapper id = association.isReferenceToPrimaryKey()
                ? new ModelReaders(session, throughKey)
                        .reader(target.getRootEntityDescriptor().getIdentifierMapping())
                : row -> null;
        return row -> allNull(positions, row) ? null : proxies.getProxy(id.map(row), null);
    }

    private RowMapper anyReference(DiscriminatedAssociationModelPart any) {
        CellReader kind = discriminator(any.getDiscriminatorMapping());
        RowMapper key = reader(any.getKeyPart());
        return row -> {
            Object value = kind.unconverted(row);
            return value == null
                    ? null
                    : proxies(any.resolveDiscriminatorValue(value), any).getProxy(key.map(row), null);
        };
    }

    private static ProxyFactory proxies(EntityMappingType target, ModelPart association) {
        ProxyFactory proxies = target.getRepresentationStrategy().getProxyFactory();
        if (proxies == null) {
            throw RowTypes.mismatch("attribute '" + association.getPartName() + "' refers to " + target.getEntityName()
                    + ", which Hibernate cannot proxy. Make that class and its methods non-final, or take a record");
        }
        return proxies;
    }

    private List<Integer> positions(ModelPart part, String name) {
        List<Integer> positions = new ArrayList<>();
        part.forEachSelectable((index, column) -> positions.add(layout.position(column, name)));
        return positions;
    }

    private static boolean allNull(List<Integer> positions, Row row) {
        for (int position : positions) {
            if (row.get(position) != null) {
                return false;
            }
        }
        return true;
    }

    private static void tellParent(AttributeMapping attribute, @Nullable Object value, Object parent) {
        if (value != null && attribute instanceof EmbeddableValuedModelPart embedded) {
            PropertyAccess access = embedded.getParentInjectionAttributePropertyAccess();
            if (access != null) {
                set(access, value, parent);
            }
        }
    }

    // The setter has no successor in Hibernate 7.
    @SuppressWarnings("removal")
    private static void set(PropertyAccess access, Object target, @Nullable Object value) {
        access.getSetter().set(target, value);
    }

    /** An id's part is called "{id}", whatever its attribute is. */
    private static String name(ModelPart part) {
        return part instanceof AttributeMapping attribute ? attribute.getAttributeName() : part.getPartName();
    }
}
