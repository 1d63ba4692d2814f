package io.rowcast.spring.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.test.context.ContextCustomizerFactories;

/**
 * Adds a {@link RowcastTester} bean to the context of a {@code @SpringBootTest}. Test classes with the same {@link #clock} and
 * {@link #timeout} can share a cached context.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@ContextCustomizerFactories(TesterCustomizerFactory.class)
public @interface AutoConfigureRowcastTester {

    /**
     * Gives the context a primary {@link java.time.Clock} that stands at this time until a test {@linkplain
     * RowcastTester#advanceTime moves it}: {@code 2025-03-09T09:00:00Z}, or {@code 2025-03-09T10:00+01:00[Europe/Berlin]}.
     * Default: the clock is left alone.
     */
    String clock() default "";

    /** The longest wait for delivery, written as in a property. A wait ends as soon as all has been delivered. */
    String timeout() default "30s";
}
