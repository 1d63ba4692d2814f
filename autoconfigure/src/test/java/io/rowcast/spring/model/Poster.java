package io.rowcast.spring.model;

import jakarta.persistence.DiscriminatorValue;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import org.hibernate.annotations.Parent;
import org.hibernate.annotations.Type;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.usertype.UserType;

/** Has Hibernate's own extensions: a user type, and an embeddable that has subclasses and knows its owner. */
@Entity
public class Poster {

    @Id
    public Long id;

    @Type(SloganType.class)
    public Slogan slogan;

    @Embedded
    public Frame frame;

    public record Slogan(String words) {}

    @Embeddable
    @DiscriminatorValue("Frame")
    public static class Frame {

        public Integer width;

        @Parent
        private Poster poster;

        public Poster getPoster() {
            return poster;
        }

        public void setPoster(Poster poster) {
            this.poster = poster;
        }
    }

    @Embeddable
    @DiscriminatorValue("GildedFrame")
    public static class GildedFrame extends Frame {

        public Integer carats;
    }

    @Entity(name = "Stamp")
    public static final class Stamp {

        @Id
        public Long id;

        @ManyToOne
        public Stamp replaces;
    }

    public static class SloganType implements UserType<Slogan> {

        @Override
        public int getSqlType() {
            return Types.VARCHAR;
        }

        @Override
        public Class<Slogan> returnedClass() {
            return Slogan.class;
        }

        @Override
        public Slogan nullSafeGet(ResultSet row, int position, WrapperOptions options) throws SQLException {
            String words = row.getString(position);
            return row.wasNull() ? null : new Slogan(words);
        }

        @Override
        public void nullSafeSet(PreparedStatement statement, Slogan slogan, int position, WrapperOptions options)
                throws SQLException {
            statement.setString(position, slogan == null ? null : slogan.words());
        }

        @Override
        public Slogan deepCopy(Slogan slogan) {
            return slogan;
        }

        @Override
        public boolean isMutable() {
            return false;
        }
    }
}
