//! RSA signatures, in the PKCS #1 v1.5 scheme.

use rsa::pkcs1::{DecodeRsaPrivateKey, DecodeRsaPublicKey};
use rsa::pkcs8::{DecodePrivateKey, DecodePublicKey};
use rsa::traits::PublicKeyParts;
use rsa::{PrivateKey, PublicKey};
use sha1::Sha1;
use sha2::{Sha224, Sha256, Sha384, Sha512};

use super::base64;
use super::hashes::{algorithm_name, pay_for_digest};
use crate::allowance::Allowance;
use crate::routine::bindings;

/// Bytes enough for a private key of 8,192 bits, the largest that is accepted.
const LARGEST_KEY: usize = 5000;

/// The signature of `message` in Base64; empty if the PEM key or the algorithm is unusable.
fn sign_rsa(allowance: &Allowance, private_key: &str, message: &str, algorithm: &str) -> String {
    let sign = match algorithm_name(algorithm).as_str() {
        "sha1" => PrivateKey::pkcs1v15_sign::<Sha1>,
        "sha224" => PrivateKey::pkcs1v15_sign::<Sha224>,
        "sha256" => PrivateKey::pkcs1v15_sign::<Sha256>,
        "sha384" => PrivateKey::pkcs1v15_sign::<Sha384>,
        "sha512" => PrivateKey::pkcs1v15_sign::<Sha512>,
        _ => return String::new(),
    };
    let Some(key) = read_pem(allowance, private_key).and_then(|der| {
        PrivateKey::from_pkcs1_der(&der).or_else(|_| PrivateKey::from_pkcs8_der(&der)).ok()
    }) else {
        return String::new();
    };
    pay_for_digest(allowance, message);
    allowance.spend(key.size().saturating_pow(3) / 4);
    sign(&key, message.as_bytes()).map(|signature| base64::encode(&signature)).unwrap_or_default()
}

/// Whether `signature`, in Base64, was made of `message` by the owner of the PEM key.
fn verify_rsa(
    allowance: &Allowance,
    public_key: &str,
    message: &str,
    signature: &str,
    algorithm: &str,
) -> bool {
    let verify = match algorithm_name(algorithm).as_str() {
        "sha1" => PublicKey::pkcs1v15_verify::<Sha1>,
        "sha224" => PublicKey::pkcs1v15_verify::<Sha224>,
        "sha256" => PublicKey::pkcs1v15_verify::<Sha256>,
        "sha384" => PublicKey::pkcs1v15_verify::<Sha384>,
        "sha512" => PublicKey::pkcs1v15_verify::<Sha512>,
        _ => return false,
    };
    let Some(key) = read_pem(allowance, public_key).and_then(|der| {
        PublicKey::from_public_key_der(&der).or_else(|_| PublicKey::from_pkcs1_der(&der)).ok()
    }) else {
        return false;
    };
    pay_for_digest(allowance, message);
    allowance.spend(signature.len() + key.size().pow(2) * 4);
    verify(&key, message.as_bytes(), &base64::decode(signature)).is_ok()
}

/// The bytes between the `BEGIN` and `END` lines. Scripts indent keys or drop their line breaks,
/// which a strict reader would refuse, so all white space is ignored.
fn read_pem(allowance: &Allowance, pem: &str) -> Option<Vec<u8>> {
    allowance.spend(2 * pem.len());
    let (_, labelled) = pem.split_once("-----BEGIN ")?;
    let (_, rest) = labelled.split_once("-----")?;
    let (body, _) = rest.split_once("-----END ")?;
    let der = base64::decode(&body.split_ascii_whitespace().collect::<String>());
    if der.len() > LARGEST_KEY {
        return None;
    }
    // Checking that a key's parts belong together takes long multiplications.
    allowance.spend(der.len().pow(2) / 4);
    Some(der)
}

bindings! {
    llSignRSA => sign_rsa,
    llVerifyRSA => verify_rsa,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::testing::allowance;

    // A key made for these tests, and OpenSSL's SHA-256 signature of "Hello" with it.
    const PRIVATE: &str = "\
        MIICWwIBAAKBgQCw8jYIgXUx1aafc9QoQv/bRnknKnaYt0c2YpW79LVQmSw1OYEqsCFtWQTTM+1tzbF7HOZTvanp\
        lRcoVzc4JJlpAd6Usp6qhPG+Vw9CVHh1Ol8htKclvJFTOKvfuX3pPo8uICKCzPfVETg+qek8bylS0bIa2+xEvp94\
        yYBbLyf5ZQIDAQABAoGAKVCEeTvw5y/hdb2Pvc7W+pXb1988TbANeo9OMtKSOz1oaw0AMb1qMKPmUoH/X/H1DK/U\
        v5y7PYTIIW0rwXoaL1yU3nkMnMoFo1kQJfk6HLe40vRBxPwXLdVKRJ0ZWNQ+fQ5zI24Pr+2uP/fcklUbunJvhfg7\
        HnPA8u0wYbm1EckCQQDrFgmRKTc87RqfL8rcC51G235+yPFo5Z3uj72Mz7mSN3WGemaO7kch932U/c46fU/v5fUb\
        dVOWofk1V38XL0cbAkEAwLARGsg7dcAXV9ohFoVNstglN3ZCA6Hn32fBBKnN4J47epHC4oo1AmOO4+z3ZVI/Er/c\
        aY02+NJ1NDV1cBdJfwJAKvzMow62Wx3AUHuczMAS8nIQn35/Jn9Wcdk3ABi8BlC93Olk9536w+tNu4DtxSRFCckz\
        GOJLdrAHsgld5A9xIQJADbo9bbgILGpj/1lF9DHJCE3H0Py21UVqnIrqwGdMiI0dVa0ewj7wadwn6OsP8QL8BVzv\
        2gE6gl2UBgUs+bBfBwJAYesXs1Wpz4GXV6l+ZYGnAoel5Fcqoc0N+ujBr7yn4zSBQtm5guW1vMjewpmci/6UcXa/\
        xsKiYNgzrlL/vtQjdA==";
    const PUBLIC: &str = "\
        MIGfMA0GCSqGSIb3DQEBAQUAA4GNADCBiQKBgQCw8jYIgXUx1aafc9QoQv/bRnknKnaYt0c2YpW79LVQmSw1OYEq\
        sCFtWQTTM+1tzbF7HOZTvanplRcoVzc4JJlpAd6Usp6qhPG+Vw9CVHh1Ol8htKclvJFTOKvfuX3pPo8uICKCzPfV\
        ETg+qek8bylS0bIa2+xEvp94yYBbLyf5ZQIDAQAB";
    const SIGNATURE: &str = "\
        BiMBf1uLsEzBKm45BQsD46AL23xCWVXyKNcYhF/pdWHkrgANn+pS46uPbhN0RpzMhBOE/yOZ301yDNYDw5H8IfWi\
        YsXE/xgux4UtXoWNZ8EKvUmPnErJcYzbGDNtIWUDsdX9p4N2pI8KI7E3KZuXX4G69MBM6nA5aGWPYI8Ov3E=";

    fn pem(label: &str, body: &str) -> String {
        format!("-----BEGIN {label}-----\n    {body}\n    -----END {label}-----")
    }

    #[test]
    fn signs_as_openssl_does() {
        let (allowance, key) = (allowance(), pem("RSA PRIVATE KEY", PRIVATE));
        assert_eq!(sign_rsa(&allowance, &key, "Hello", "sha256"), SIGNATURE);
        assert!(allowance.take_fuel() > 1000);
        assert_eq!(sign_rsa(&allowance, &key, "Hello", "md5"), "");
        assert_eq!(sign_rsa(&allowance, &pem("PUBLIC KEY", PUBLIC), "Hello", "sha256"), "");
    }

    #[test]
    fn verifies_only_what_was_signed() {
        let key = pem("PUBLIC KEY", PUBLIC);
        assert!(verify_rsa(&allowance(), &key, "Hello", SIGNATURE, "sha256"));
        assert!(!verify_rsa(&allowance(), &key, "hello", SIGNATURE, "sha256"));
        assert!(!verify_rsa(&allowance(), &key, "Hello", SIGNATURE, "sha1"));
        assert!(!verify_rsa(&allowance(), &key, "Hello", "", "sha256"));
        assert!(!verify_rsa(&allowance(), "", "Hello", SIGNATURE, "sha256"));
    }
}
