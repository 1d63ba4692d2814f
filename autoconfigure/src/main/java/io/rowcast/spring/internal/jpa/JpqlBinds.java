package io.rowcast.spring.internal.jpa;

import io.rowcast.RowcastException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.query.QueryParameter;
import org.hibernate.query.SelectionQuery;
import org.hibernate.query.sqm.SqmExpressible;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.convert.ConversionService;

/** Gives the text of an annotation's binds the types of a JPQL query's parameters. */
final class JpqlBinds {

    private static final Pattern QUOTED_OR_NAME = Pattern.compile("'[^']*'|\"[^\"]*\"|:(\\p{javaJavaIdentifierPart}+)");
    private static final ConversionService CONVERSIONS = ApplicationConversionService.getSharedInstance();

    private JpqlBinds() {}

    static void bind(SelectionQuery<?> query, String jpql, List<String> binds) {
        List<String> names = QUOTED_OR_NAME
                .matcher(jpql)
                .results()
                .map(match -> match.group(1))
                .filter(Objects::nonNull)
                .toList();
        List<QueryParameter<?>> parameters = new ArrayList<>();
        query.getParameterMetadata().visitRegistrations(parameters::add);
        parameters.sort(Comparator.comparing(parameter ->
                parameter.getName() == null ? parameter.getPosition() : names.indexOf(parameter.getName())));
        if (parameters.size() != binds.size()) {
            throw wrong("the query takes " + parameters.size() + (parameters.size() == 1 ? " bind" : " binds")
                    + ", but was given " + binds.size());
        }
        for (int i = 0; i < binds.size(); i++) {
            QueryParameter<?> parameter = parameters.get(i);
            Object value = typed(binds.get(i), parameter, i + 1);
            if (parameter.getName() == null) {
                query.setParameter(parameter.getPosition(), value);
            } else {
                query.setParameter(parameter.getName(), value);
            }
        }
    }

    private static Object typed(String text, QueryParameter<?> parameter, int number) {
        Class<?> type = parameter.getParameterType();
        if (type == null) {
            return text;
        }
        // Spring's own message is left out, because it quotes the text, which may be a secret.
        return converted(text, type)
                .or(() -> fromColumnValue(text, parameter))
                .orElseThrow(() -> wrong("bind " + number + " cannot be read as a " + type.getName()));
    }

    /** For a type that only its attribute converter knows how to make. */
    private static Optional<Object> fromColumnValue(String text, QueryParameter<?> parameter) {
        Object type =
                parameter.getHibernateType() instanceof SqmExpressible<?> expressible ? expressible.getSqmType() : null;
        if (!(type instanceof JdbcMapping mapping)
                || mapping.getValueConverter() == null
                || CONVERSIONS.canConvert(String.class, parameter.getParameterType())) {
            return Optional.empty();
        }
        return converted(text, mapping.getJdbcJavaType().getJavaTypeClass()).map(mapping::convertToDomainValue);
    }

    private static Optional<Object> converted(String text, Class<?> type) {
        try {
            return Optional.ofNullable(CONVERSIONS.convert(text, type));
        } catch (ConversionException e) {
            return Optional.empty();
        }
    }

    private static RowcastException wrong(String detail) {
        return new RowcastException("WRONG_BINDS", detail, null);
    }
}
