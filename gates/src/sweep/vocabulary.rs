//! What reads as a failure, and what names hardware. In each list `|` parts the entries, and `*`
//! stands for any ending of a word.

const FAILURES: &str = "\
    err|error*|fail*|fatal|panic*|exception*|traceback|crash*|abort*|killed|segmentation|segfault|\
    denied|deny|forbidden|unauthori*|unauthenticated|refus*|reject*|declined|revoked|expired|\
    blocked|locked|suspended|disabled|prohibited|restricted|protected|read only|insufficient|\
    timeout*|timed out|time out|exceed*|exhausted|quota|rate limit*|throttl*|too many|too large|\
    not|cannot|can t|couldn t|doesn t|don t|isn t|didn t|unable|never|must|missing|invalid|illegal|\
    unknown|undefined|unset|unresolv*|unrecogni*|unsupported|unprocessable|unexpected*|untrusted|\
    unavailable|unreachable|unhealthy|offline|is down|broken|corrupt*|conflict*|mismatch*|malformed|\
    bad|wrong|incorrect|out of|reset by|hang up|hung up|closed by|lost connection|\
    already exists|already in use|auth login|please login|logged out|\
    self signed|required|requires|needs|please run|log in|sign in|no such|no space|no route|\
    no access|no permission*|no credential*|no token|no valid|no module|no match*|no response|\
    no device*|no api key|no auth*|no longer|non zero|\
    eacces|eperm|enoent|enospc|erofs|epipe|eaddr*|econn*|ehost*|enet*|enot*|etimedout|eai again";

/// How a failure ends the name of an exception or a code: `TimeoutError`, `AccessDenied`.
const FAILURE_ENDINGS: [&str; 7] =
    ["error", "exception", "denied", "notfound", "expired", "exceeded", "failure"];

/// Before one of the words above, or after it, these make it good news: "0 errors", "failed: 0".
const NONE: [&str; 4] = ["0", "no", "zero", "without"];

const HARDWARE: &str = "\
    phone|phones|iphone*|smartphone*|android|ipad*|tablet*|handset*|smartwatch*|apple watch|laptop*|\
    macbook*|camera*|webcam*|microphone*|mic|speaker*|headphone*|headset*|earbud*|airpods|\
    keyboard*|mouse|trackpad*|touchscreen*|gamepad*|joystick*|projector*|external monitor*|\
    second monitor|tv|television|printer*|scanner*|card reader*|smartcard*|smart card*|sim|sd card*|\
    yubikey*|security key*|fido*|authenticator|fingerprint*|touch id|face id|biometric*|badge reader|\
    hardware|device*|gpu|gpus|usb*|hdmi|ethernet|bluetooth|nfc|cable*|dongle*|plug in|plug it|\
    plugged|unplug*|router*|modem*|power button|reset button|boot button|power cycl*|power supply|\
    battery|batteries|charger*|hard drive*|flash drive*|external drive*|server rack*|\
    arduino*|raspberry|esp32*|stm32*|microcontroller*|fpga*|dev board*|circuit*|breadboard*|pcb*|\
    jumper*|solder*|jtag|serial port*|oscilloscope*|multimeter*|sensor*|the led|leds|motor*|robot|drone*|\
    status led|the monitor|on the board|flash the|qr code*|kindle*|thermostat*|power on|\
    physical access|physical key*|physical button*|physical switch*|physical machine*";

pub fn reads_as_failure(text: &str) -> bool {
    let text = text.to_lowercase();
    let words = words(&text);
    (0..words.len()).any(|at| {
        let (before, word, after) = (&words[..at], words[at], words.get(at + 1));
        let is_listed = starts_with_entry(&words[at..], FAILURES)
            || FAILURE_ENDINGS.iter().any(|ending| word.ends_with(ending));
        let is_denied = before.last().is_some_and(|it| NONE.contains(it))
            && !ends_a_longer_number(before)
            || after == Some(&"0") && words.get(at + 2).is_none_or(|it| !is_number(it));
        is_listed && !is_denied || is_failing_code(before, word, after.copied())
    })
}

pub fn names_hardware(text: &str) -> bool {
    let text = text.to_lowercase();
    let words = words(&text);
    (0..words.len()).any(|at| starts_with_entry(&words[at..], HARDWARE))
}

/// The last 0 of an address or a version counts nothing.
fn ends_a_longer_number(before: &[&str]) -> bool {
    before.len() > 1 && is_number(before[before.len() - 2])
}

/// An HTTP status of failure, or an exit code that is not 0.
fn is_failing_code(before: &[&str], word: &str, after: Option<&str>) -> bool {
    let counts_things =
        after.is_some_and(|it| it.ends_with('s') || ["passed", "kb", "mb"].contains(&it));
    match word.parse::<u16>() {
        Ok(400..=431 | 451 | 500..=511) => !counts_things,
        Ok(1..=255) => before.iter().rev().take(3).any(|it| it.starts_with("exit")),
        _ => false,
    }
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

fn starts_with_entry(words: &[&str], list: &str) -> bool {
    list.split('|').any(|entry| {
        let mut words = words.iter();
        entry.split(' ').all(|wanted| {
            words.next().is_some_and(|word| match wanted.strip_suffix('*') {
                Some(stem) => word.starts_with(stem),
                None => *word == wanted,
            })
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_are_told_from_good_news() {
        let failures = "HTTP 401|sh: gh: not found|Timed out after 30s|ECONNREFUSED 127.0.0.1|\
            Permission denied (publickey)|exited with code 3|ModuleNotFoundError|2 passed, 1 failed|\
            No such file|connect to 10.0.0.0 failed|Bad credentials|AccessDenied|can’t connect";
        for text in failures.split('|') {
            assert!(reads_as_failure(text), "{text}");
        }
        let others = "All tests passed|0 errors, 0 warnings|12 passed; 0 failed|ran 404 tests|\
            Exit code 0|HTTP 200 OK|built without errors|failures: 0|Notes downloaded|took 500 ms|\
            Already up to date|Login Succeeded";
        for text in others.split('|') {
            assert!(!reads_as_failure(text), "{text}");
        }
    }

    #[test]
    fn hardware_is_a_whole_word() {
        for text in ["tap the YubiKey", "your iPhone's camera", "re-seat the USB-C cable"] {
            assert!(names_hardware(text), "{text}");
        }
        for text in ["run the migration", "the dynamic similarity plugin", "monitor the board"] {
            assert!(!names_hardware(text), "{text}");
        }
        for text in ["physically impossible", "this led to more work", "the phonetic matcher"] {
            assert!(!names_hardware(text), "{text}");
        }
    }
}
