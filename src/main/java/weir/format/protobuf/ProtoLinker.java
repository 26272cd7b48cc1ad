package weir.format.protobuf;

import com.google.protobuf.AnyProto;
import com.google.protobuf.ApiProto;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.SourceContextProto;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.TypeProto;
import com.google.protobuf.WrappersProto;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import weir.value.UserError;
import weir.value.Wording;

/** Builds the descriptor of a .proto file together with those of its imports. */
final class ProtoLinker {
    private static final int MOST_FILES = 500;

    /** Some clients register a serialized descriptor, and some registries hand that back as it came. */
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]++={0,2}");

    private static final Map<String, FileDescriptor> STANDARD = Stream.of(
                    AnyProto.getDescriptor(),
                    ApiProto.getDescriptor(),
                    DescriptorProtos.getDescriptor(),
                    DurationProto.getDescriptor(),
                    EmptyProto.getDescriptor(),
                    FieldMaskProto.getDescriptor(),
                    SourceContextProto.getDescriptor(),
                    StructProto.getDescriptor(),
                    TimestampProto.getDescriptor(),
                    TypeProto.getDescriptor(),
                    WrappersProto.getDescriptor())
            .collect(Collectors.toMap(FileDescriptor::getName, file -> file));

    private final Function<String, @Nullable String> imports;
    private final Map<String, FileDescriptor> linked = new HashMap<>(STANDARD);
    private final Set<String> begun = new HashSet<>();
    private final Set<String> missing = new TreeSet<>();

    private ProtoLinker(Function<String, @Nullable String> imports) {
        this.imports = imports;
    }

    /**
     * @param imports gives a file's text by the name that imports it, or null
     * @throws UserError if it is no schema
     */
    static FileDescriptor link(String name, String text, Function<String, @Nullable String> imports) {
        ProtoLinker linker = new ProtoLinker(imports);
        try {
            return linker.file(name, text);
        } catch (UserError e) {
            throw e;
        } catch (DescriptorValidationException e) {
            String hint = linker.missing.isEmpty() ? "" : " These imports were not found: " + linker.missing;
            throw new UserError("it is no Protobuf schema: " + Wording.firstLine(e.getMessage() + hint));
        } catch (InvalidProtocolBufferException | RuntimeException e) {
            throw new UserError("it is no Protobuf schema: " + Wording.firstLine(String.valueOf(e.getMessage())));
        } catch (StackOverflowError e) {
            throw new UserError("it is nested too deeply");
        }
    }

    private FileDescriptor file(String name, String text)
            throws DescriptorValidationException, InvalidProtocolBufferException {
        if (!begun.add(name) || begun.size() > MOST_FILES) {
            throw new UserError(
                    "its imports go in a circle, or are more than " + MOST_FILES + ", at " + Wording.quote(name));
        }
        FileDescriptorProto parsed = BASE64.matcher(text.strip()).matches()
                ? FileDescriptorProto.parseFrom(Base64.getDecoder().decode(text.strip()))
                : ProtoText.parse(name, text);
        Set<FileDescriptor> dependencies = new LinkedHashSet<>();
        for (String imported : parsed.getDependencyList()) {
            FileDescriptor dependency = dependency(imported);
            if (dependency != null) {
                dependencies.add(dependency);
            }
        }
        // What is not read is left out, so that an import which only brings options may be missing.
        FileDescriptorProto.Builder file = parsed.toBuilder()
                .setName(name)
                .clearDependency()
                .clearPublicDependency()
                .clearWeakDependency()
                .clearService()
                .clearExtension();
        dependencies.forEach(
                one -> file.addPublicDependency(file.getDependencyCount()).addDependency(one.getName()));
        FileDescriptor built = FileDescriptor.buildFrom(file.build(), dependencies.toArray(FileDescriptor[]::new));
        linked.put(name, built);
        return built;
    }

    private @Nullable FileDescriptor dependency(String name)
            throws DescriptorValidationException, InvalidProtocolBufferException {
        if (linked.containsKey(name)) {
            return linked.get(name);
        }
        String text = imports.apply(name);
        if (text != null) {
            return file(name, text);
        }
        // A registry has these built in, so no schema lists them among its references.
        String builtIn = name.startsWith("google/type/")
                ? "google-types.proto"
                : name.startsWith("confluent/type/") ? "confluent-types.proto" : null;
        if (builtIn == null) {
            missing.add(name);
            return null;
        }
        return linked.containsKey(builtIn) ? linked.get(builtIn) : file(builtIn, resource(builtIn));
    }

    private static String resource(String name) {
        try {
            return IOUtils.toString(
                    Objects.requireNonNull(ProtoLinker.class.getResource(name)), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
