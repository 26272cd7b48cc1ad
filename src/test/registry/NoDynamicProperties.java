package weir.apicurio;

import io.apicurio.common.apps.config.DynamicConfigPropertyList;
import java.util.ArrayList;
import javax.enterprise.context.ApplicationScoped;
import javax.enterprise.inject.Produces;
import javax.inject.Singleton;

/** Stands in for the build extension that pom.xml leaves out, which lists the settings that can change while the registry runs. */
@ApplicationScoped
public class NoDynamicProperties {
    @Produces
    @Singleton
    DynamicConfigPropertyList none() {
        return new DynamicConfigPropertyList(new ArrayList<>());
    }
}
