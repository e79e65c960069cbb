//! Both ends of TLS, for tests that speak the wire protocol themselves.
#![expect(deprecated, reason = "it picks ring, which the programs use too")]

use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{
    ClientConfig, ClientConnection, DigitallySignedStruct, Error, ServerConfig, ServerConnection,
    SignatureScheme, StreamOwned,
};

/// Settings that believe any server, and the name to ask it for.
pub fn credulous_tls() -> (Arc<ClientConfig>, ServerName<'static>) {
    let builder =
        ClientConfig::builder().dangerous().with_custom_certificate_verifier(Arc::new(Credulous));
    (Arc::new(builder.with_no_client_auth()), "nim".try_into().unwrap())
}

/// All that a client says before it has heard from the server.
pub fn client_hello() -> Vec<u8> {
    let ((config, name), mut hello) = (credulous_tls(), Vec::new());
    ClientConnection::new(config, name).unwrap().write_tls(&mut hello).unwrap();
    hello
}

/// The next connection that is not TLS. Like the first release, it hangs up on those that are.
pub fn accept_plain(listener: &TcpListener) -> TcpStream {
    let is_plain = |socket: &TcpStream| {
        let mut first = [0];
        socket.peek(&mut first).is_ok() && first != [0x16]
    };
    listener.incoming().flatten().find(is_plain).unwrap()
}

/// The next connection, in TLS with a new key. A `borrowed` certificate is shown in place of that key's.
pub fn accept_tls(
    listener: &TcpListener,
    borrowed: Option<CertificateDer<'static>>,
) -> StreamOwned<ServerConnection, TcpStream> {
    let pair = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap();
    let own = rcgen::CertificateParams::default().self_signed(&pair).unwrap();
    let key = PrivatePkcs8KeyDer::from(pair.serialize_der()).into();
    let key = rustls::crypto::ring::sign::any_ecdsa_type(&key).unwrap();
    let shown =
        SingleCertAndKey::from(CertifiedKey::new(vec![borrowed.unwrap_or(own.into())], key));
    let config = ServerConfig::builder().with_no_client_auth().with_cert_resolver(Arc::new(shown));
    StreamOwned::new(ServerConnection::new(config.into()).unwrap(), listener.accept().unwrap().0)
}

#[derive(Debug)]
struct Credulous;

type Signed = Result<HandshakeSignatureValid, Error>;

impl ServerCertVerifier for Credulous {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Signed {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Signed {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![SignatureScheme::ECDSA_NISTP256_SHA256]
    }
}
