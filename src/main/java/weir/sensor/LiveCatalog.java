package weir.sensor;

import java.util.List;
import weir.reference.LiveTable;
import weir.reference.TableSource;

/** The catalog as it is now, with its objects and descriptions. Thread-safe. */
public final class LiveCatalog {
    private final LiveTable<SensorTable> sensors;
    private final LiveTable<ObjectLabels> objects;
    private final LiveTable<Descriptions> descriptions;

    /** Its {@link #tables} have yet to be loaded. */
    public LiveCatalog(SensorSettings.Sources sources) {
        sensors = new LiveTable<>(new TableSource(sources.catalog(), sources.topic()), SensorTable::new);
        objects = new LiveTable<>(new TableSource(sources.objects(), null), ObjectLabels::new);
        descriptions = new LiveTable<>(new TableSource(sources.descriptions(), null), Descriptions::new);
    }

    /** One that the config leaves out has neither a file nor a topic, and stays empty. */
    public List<LiveTable<?>> tables() {
        return List.of(sensors, objects, descriptions);
    }

    Catalog sensors() {
        return sensors.content().catalog;
    }

    ObjectLabels objects() {
        return objects.content();
    }

    Descriptions descriptions() {
        return descriptions.content();
    }
}
