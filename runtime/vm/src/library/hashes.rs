//! Digests of a string's UTF-8. Algorithms are named in either case.

use hmac::{Hmac, KeyInit, Mac};
use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha224, Sha256, Sha384, Sha512};

use super::base64;
use crate::allowance::Allowance;
use crate::routine::{Complaint, bindings};

const UNKNOWN_DIGEST: Complaint = Complaint(
    "llComputeHash valid algorithms are: md5, md5_sha1, sha1, sha224, sha256, sha384, sha512.",
);
const UNKNOWN_HMAC: Complaint =
    Complaint("llHMAC valid algorithms are: md5, sha1, sha224, sha256, sha384, sha512");

const STEPS_PER_BYTE: usize = 4;
/// Padding makes even empty text cost a block of up to this many bytes.
const BLOCK: usize = 128;

/// The MD5 of `text`, a colon and `nonce`, in hexadecimal.
fn md5_string(allowance: &Allowance, text: &str, nonce: i32) -> String {
    pay_for_digest(allowance, text);
    let hasher = Md5::new_with_prefix(text).chain_update(":");
    hex(&hasher.chain_update(itoa::Buffer::new().format(nonce)).finalize())
}

/// The SHA-1 of `text` in hexadecimal.
fn sha1_string(allowance: &Allowance, text: &str) -> String {
    hex_digest::<Sha1>(allowance, text)
}

/// The SHA-256 of `text` in hexadecimal.
fn sha256_string(allowance: &Allowance, text: &str) -> String {
    hex_digest::<Sha256>(allowance, text)
}

/// The digest of `text` in hexadecimal.
fn compute_hash(allowance: &Allowance, text: &str, algorithm: &str) -> Result<String, Complaint> {
    Ok(match algorithm_name(algorithm).as_str() {
        "md5" => hex_digest::<Md5>(allowance, text),
        "md5_sha1" => hex_digest::<Md5>(allowance, text) + &hex_digest::<Sha1>(allowance, text),
        "sha1" => hex_digest::<Sha1>(allowance, text),
        "sha224" => hex_digest::<Sha224>(allowance, text),
        "sha256" => hex_digest::<Sha256>(allowance, text),
        "sha384" => hex_digest::<Sha384>(allowance, text),
        "sha512" => hex_digest::<Sha512>(allowance, text),
        _ => return Err(UNKNOWN_DIGEST),
    })
}

/// The HMAC of `message` in Base64.
fn hmac(
    allowance: &Allowance,
    key: &str,
    message: &str,
    algorithm: &str,
) -> Result<String, Complaint> {
    allowance.spend((key.len() + message.len() + 4 * BLOCK) * STEPS_PER_BYTE);
    let authenticate = match algorithm_name(algorithm).as_str() {
        "md5" => authenticate::<Hmac<Md5>>,
        "sha1" => authenticate::<Hmac<Sha1>>,
        "sha224" => authenticate::<Hmac<Sha224>>,
        "sha256" => authenticate::<Hmac<Sha256>>,
        "sha384" => authenticate::<Hmac<Sha384>>,
        "sha512" => authenticate::<Hmac<Sha512>>,
        _ => return Err(UNKNOWN_HMAC),
    };
    Ok(authenticate(key, message))
}

/// The SDBM hash of the code points of `text`.
fn hash(allowance: &Allowance, text: &str) -> i32 {
    allowance.spend(text.len());
    text.chars().fold(0, |hash, character| hash.wrapping_mul(65599).wrapping_add(character as i32))
}

/// `algorithm` in small letters, cut off once it is longer than any known name.
pub fn algorithm_name(algorithm: &str) -> String {
    algorithm.chars().take(16).map(|letter| letter.to_ascii_lowercase()).collect()
}

pub fn pay_for_digest(allowance: &Allowance, text: &str) {
    allowance.spend((text.len() + BLOCK) * STEPS_PER_BYTE);
}

fn hex_digest<D: Digest>(allowance: &Allowance, text: &str) -> String {
    pay_for_digest(allowance, text);
    hex(&D::digest(text))
}

fn authenticate<M: KeyInit + Mac>(key: &str, message: &str) -> String {
    let mac = M::new_from_slice(key.as_bytes()).expect("HMAC takes a key of any length");
    base64::encode(&mac.chain_update(message).finalize().into_bytes())
}

fn hex(bytes: &[u8]) -> String {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    let mut text = String::with_capacity(2 * bytes.len());
    for byte in bytes {
        text.push(digit(byte >> 4));
        text.push(digit(byte & 15));
    }
    text
}

bindings! {
    llMD5String => md5_string,
    llSHA1String => sha1_string,
    llSHA256String => sha256_string,
    llComputeHash => compute_hash,
    llHMAC => hmac,
    llHash => hash,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::testing::allowance;

    #[test]
    fn algorithms_are_named_as_on_the_grid() {
        let sha256 = "nBluMtwBdfhvSxy4konWYZ3mvuaZ5MN45oMJ7Zehpqs=";
        assert_eq!(hmac(&allowance(), "key", "abc", "SHA256").unwrap(), sha256);
        assert_eq!(hmac(&allowance(), "", "abc", "sha1").unwrap(), "m0qRjzmNdNPjZ5cKujy+VOTStdk=");
        assert_eq!(hmac(&allowance(), "key", "abc", "md4"), Err(UNKNOWN_HMAC));
        let sha1 = "a9993e364706816aba3e25717850c26c9cd0d89d";
        assert_eq!(compute_hash(&allowance(), "abc", "SHA1").unwrap(), sha1);
        assert_eq!(compute_hash(&allowance(), "abc", ""), Err(UNKNOWN_DIGEST));
    }
}
