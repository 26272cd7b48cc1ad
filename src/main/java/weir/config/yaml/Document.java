package weir.config.yaml;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import weir.value.UserError;
import weir.yaml.Node;

/**
 * A YAML or JSON file that a user wrote. Read it from {@link #root()}, which gathers problems and does not stop at
 * them, and call {@link #finish()} before using anything that was read.
 */
public final class Document {
    static final int MAX_BYTES = 1 << 20;
    private static final String TOO_LARGE = ": the file is larger than " + (MAX_BYTES >> 20) + " MiB";

    final Problems problems;
    final Map<String, String> environment;
    final List<KnownSettings> sections;

    private final String name;
    private final Node root;

    /**
     * @param sections all that this kind of file has, to say where a stray setting belongs
     * @throws UserError if the text is not YAML
     */
    public Document(String name, String text, Map<String, String> environment, List<KnownSettings> sections) {
        if (text.length() > MAX_BYTES) {
            throw new UserError(name + TOO_LARGE);
        }
        this.name = name;
        this.environment = environment;
        this.sections = sections;
        problems = new Problems(name);
        root = ConfigSyntax.read(text.startsWith("\uFEFF") ? text.substring(1) : text, problems);
    }

    /** For a text that must not read the environment: <code>${</code> is plain text in it. */
    public static Document withoutVariables(String name, String text, KnownSettings... sections) {
        return new Document(name, text.replace("${", "$${"), Map.of(), List.of(sections));
    }

    /** @throws UserError if the file cannot be read, is too large, or is not Unicode */
    public static String textOf(Path file) {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        } catch (NoSuchFileException e) {
            throw new UserError(file + ": there is no such file");
        } catch (AccessDeniedException e) {
            throw new UserError(file + ": there is no permission to read it");
        } catch (IOException e) {
            throw new UserError(file + ": it cannot be read: " + e.getMessage());
        }
        if (bytes.length > MAX_BYTES) {
            throw new UserError(file + TOO_LARGE);
        }
        try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
            return IOUtils.toString(reader);
        } catch (IOException e) {
            String lossy = new String(bytes, StandardCharsets.UTF_8);
            int line = SyntaxErrors.lineAt(lossy, Math.max(0, lossy.indexOf('\uFFFD')));
            throw new UserError(file + ":" + line + ": the file's encoding is not UTF-8; save it as UTF-8");
        }
    }

    public Setting root() {
        return new Setting(this, null, null, root, "", root.line());
    }

    /** @throws UserError with every problem that was found, one a line, in the order of the file */
    public void finish() {
        problems.throwIfAny();
    }

    /** @throws UserError if no file can have that name */
    Path beside(String file) {
        try {
            return Path.of(name).resolveSibling(file);
        } catch (InvalidPathException e) {
            throw new UserError("no file can have this name: " + e.getReason());
        }
    }
}
