package io.rowcast.spring.model;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.Lob;
import jakarta.persistence.SecondaryTable;

/** Entities that share a table, or are spread over several. */
public interface Inherited {

    @Entity(name = "Animal")
    abstract class Animal {

        @Id
        public Long id;

        public String name;
    }

    @Entity(name = "Dog")
    class Dog extends Animal {

        public Integer tricks;
    }

    @Entity(name = "Puppy")
    class Puppy extends Dog {}

    @Entity(name = "Cat")
    class Cat extends Animal {

        public Integer lives;
    }

    @Entity(name = "Vehicle")
    @Inheritance(strategy = InheritanceType.JOINED)
    class Vehicle {

        @Id
        public Long id;
    }

    @Entity(name = "Truck")
    class Truck extends Vehicle {

        public Integer axles;
    }

    @Entity(name = "Profile")
    @SecondaryTable(name = "profile_detail")
    class Profile {

        @Id
        public Long id;

        @Column(table = "profile_detail")
        public String biography;
    }

    @Entity(name = "Scan")
    class Scan {

        @Id
        public Long id;

        @Lob
        public byte[] image;
    }
}
