package io.rowcast.spring.internal.http;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Signs tokens with a key pair of its own. */
final class Issuer {

    private final RSAKey key;

    Issuer() throws JOSEException {
        key = new RSAKeyGenerator(2048).generate();
    }

    /** Writes the public key into the folder, and returns the property that makes an application trust it. */
    String trustIn(Path folder) throws IOException, JOSEException {
        String encoded =
                Base64.getMimeEncoder().encodeToString(key.toPublicKey().getEncoded());
        Path file = Files.writeString(
                folder.resolve("issuer.pem"), "-----BEGIN PUBLIC KEY-----\n" + encoded + "\n-----END PUBLIC KEY-----");
        return "spring.security.oauth2.resourceserver.jwt.public-key-location=" + file.toUri();
    }

    String sign(@Nullable String subject, Map<String, ?> claims, Instant expiry) {
        JWTClaimsSet.Builder all = new JWTClaimsSet.Builder().subject(subject).expirationTime(Date.from(expiry));
        claims.forEach(all::claim);
        SignedJWT token = new SignedJWT(new JWSHeader(JWSAlgorithm.RS256), all.build());
        try {
            token.sign(new RSASSASigner(key));
        } catch (JOSEException e) {
            throw new AssertionError(e);
        }
        return token.serialize();
    }
}
