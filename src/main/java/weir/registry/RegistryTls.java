package weir.registry;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Objects;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import weir.value.UserError;

/** Loads the certificates for TLS with a registry. Each method throws a {@link UserError} that names the file. */
public final class RegistryTls {
    private RegistryTls() {}

    static SSLContext context(RegistrySettings settings) {
        Path ca = settings.ca();
        Path keystore = settings.keystore();
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    keystore == null ? null : keys(keystore, settings.keystorePassword()),
                    ca == null ? null : trust(ca),
                    null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new UserError("TLS cannot be set up for the registry: " + e.getMessage());
        }
    }

    public static TrustManager[] trust(Path file) {
        requireReadable(file);
        try (InputStream in = Files.newInputStream(file)) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                trusted.setCertificateEntry("ca-" + trusted.size(), certificate);
            }
            if (trusted.size() == 0) {
                throw new GeneralSecurityException();
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(trusted);
            return factory.getTrustManagers();
        } catch (IOException | GeneralSecurityException e) {
            throw new UserError(file + " holds no certificates; it must be a PEM file, with BEGIN CERTIFICATE");
        }
    }

    public static KeyManager[] keys(Path file, @Nullable String password) {
        requireReadable(file);
        char[] secret = Objects.requireNonNullElse(password, "").toCharArray();
        try {
            KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            factory.init(KeyStore.getInstance(file.toFile(), secret), secret);
            return factory.getKeyManagers();
        } catch (IOException | GeneralSecurityException e) {
            throw new UserError(file + " is no PKCS #12 or JKS file that keystore_password opens");
        }
    }

    private static void requireReadable(Path file) {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new UserError(file + ": there is no such file, or no permission to read it");
        }
    }
}
