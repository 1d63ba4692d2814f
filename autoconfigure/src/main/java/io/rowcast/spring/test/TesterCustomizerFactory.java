package io.rowcast.spring.test;

import java.time.Clock;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;

/** Carries out {@link AutoConfigureRowcastTester}. */
final class TesterCustomizerFactory implements ContextCustomizerFactory {

    private static final String CLOCK_BEAN = "rowcastTestClock";
    private static final Duration LONGEST = Duration.ofDays(1);

    @Override
    public @Nullable ContextCustomizer createContextCustomizer(
            Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
        AutoConfigureRowcastTester asked =
                TestContextAnnotationUtils.findMergedAnnotation(testClass, AutoConfigureRowcastTester.class);
        return asked == null ? null : new Customizer(start(asked.clock()), timeout(asked.timeout()));
    }

    private static @Nullable ZonedDateTime start(String text) {
        try {
            return text.isEmpty() ? null : ZonedDateTime.parse(text);
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    "@AutoConfigureRowcastTester's clock must be a time such as 2025-03-09T09:00:00Z, but is " + text,
                    e);
        }
    }

    private static Duration timeout(String text) {
        String problem = "@AutoConfigureRowcastTester's timeout must be from 1ms to 1d, but is " + text;
        Duration timeout;
        try {
            timeout = DurationStyle.detectAndParse(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(problem, e);
        }
        if (timeout.compareTo(LONGEST) > 0 || timeout.toMillis() < 1) {
            throw new IllegalArgumentException(problem);
        }
        return timeout;
    }

    /** It is part of the key under which a context is cached. */
    private record Customizer(@Nullable ZonedDateTime start, Duration timeout) implements ContextCustomizer {

        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration merged) {
            Observations observations = new Observations();
            StillClock clock = start == null ? null : new StillClock(start);
            register(context, "rowcastTestObservations", Observations.class, () -> observations);
            register(
                    context,
                    "rowcastTester",
                    RowcastTester.class,
                    () -> new RowcastTester(context, observations, clock, timeout));
            if (clock != null) {
                register(context, CLOCK_BEAN, Clock.class, () -> clock);
                context.addBeanFactoryPostProcessor(Customizer::makeClockPrimary);
            }
        }

        /** With two primary clocks, Rowcast would go by the system's. */
        private static void makeClockPrimary(ConfigurableListableBeanFactory beans) {
            for (String name : beans.getBeanNamesForType(Clock.class, true, false)) {
                if (beans.containsBeanDefinition(name)) {
                    beans.getBeanDefinition(name).setPrimary(name.equals(CLOCK_BEAN));
                    beans.getMergedBeanDefinition(name).setPrimary(name.equals(CLOCK_BEAN));
                }
            }
        }

        private static <T> void register(
                ConfigurableApplicationContext context, String name, Class<T> type, Supplier<T> bean) {
            ((BeanDefinitionRegistry) context.getBeanFactory())
                    .registerBeanDefinition(name, new RootBeanDefinition(type, bean));
        }
    }
}
