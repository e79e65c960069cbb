//! The key by which terminals know this server, and the TLS that it speaks with it.

use std::sync::Arc;

use rcgen::{CertificateParams, KeyPair, PKCS_ECDSA_P256_SHA256, PublicKeyData};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::server::NoServerSessionStorage;
use rustls::{CipherSuite, ServerConfig};
use sha2::{Digest, Sha256};

/// Any error of the libraries that make and read keys.
pub(crate) type KeyError = Box<dyn std::error::Error + Send + Sync>;

/// A key that is ready for use.
pub(crate) struct Key {
    pub(crate) tls: Arc<ServerConfig>,
    /// The SHA-256 of the public key, as clients show it.
    pub(crate) fingerprint: String,
}

impl Key {
    /// A new ECDSA P-256 key, as PKCS #8.
    pub(crate) fn generate() -> Result<Vec<u8>, KeyError> {
        Ok(KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?.serialize_der())
    }

    /// Reads what `generate` made. Clients look at the key alone, so the certificate is made afresh.
    pub(crate) fn read(pkcs8: Vec<u8>) -> Result<Self, KeyError> {
        let pair = KeyPair::try_from(&pkcs8[..])?;
        let certificate = CertificateParams::new(["nim".to_string()])?.self_signed(&pair)?;
        #[expect(
            deprecated,
            reason = "ring has no post-quantum keys, but the other provider is far slower to build"
        )]
        let mut provider = rustls::crypto::ring::default_provider();
        // It is as strong as the key exchange, every client has it, and most processors find it the cheapest.
        provider
            .cipher_suites
            .sort_by_key(|it| it.suite() != CipherSuite::TLS13_AES_128_GCM_SHA256);
        let mut tls = ServerConfig::builder_with_provider(provider.into())
            .with_protocol_versions(&[&rustls::version::TLS13])?
            .with_no_client_auth()
            .with_single_cert(vec![certificate.into()], PrivatePkcs8KeyDer::from(pkcs8).into())?;
        tls.ignore_client_order = true;
        // A browser that tries https names HTTP, and so fails at once rather than after a warning.
        tls.alpn_protocols = vec![nim_protocol::MAGIC.into()];
        (tls.send_tls13_tickets, tls.session_storage) = (0, Arc::new(NoServerSessionStorage {}));
        let digest = Sha256::digest(pair.subject_public_key_info());
        Ok(Self {
            tls: tls.into(),
            fingerprint: digest.iter().map(|byte| format!("{byte:02x}")).collect(),
        })
    }
}
