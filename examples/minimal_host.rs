//! The least that runs a script: a host that knows two functions, and a loop that keeps time.

use std::time::Duration;

use lslvm::{Backend, Budget, Engine, Host, Reply, Status, Value};

const SOURCE: &str = r#"
integer touches;
default {
    state_entry() { llSay(0, "Hello from " + llGetObjectName()); }
    touch_start(integer count) {
        llSleep(0.5);
        llSay(0, "Touched " + (string)(touches += count) + " times");
    }
}"#;

struct Console {
    clock: Duration,
}

impl Host for Console {
    fn call(&mut self, function: &str, arguments: &[Value]) -> Reply {
        match (function, arguments) {
            ("llSay", [_channel, text]) => {
                println!("{:.1?}: {text}", self.clock);
                Reply::Nothing
            }
            ("llGetObjectName", []) => Reply::Value("the example".into()),
            _ => Reply::Fault(format!("this host has no {function}")),
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let script = Engine::new().compile("greeter.lsl", SOURCE)?;
    let mut instance = script.instantiate(Backend::default(), Budget::MONO)?;
    instance.post("touch_start", &[2.into()])?;

    let mut host = Console { clock: Duration::ZERO };
    loop {
        match instance.run(&mut host, 10_000) {
            Status::Idle => break,
            Status::Sleeping(time) => host.clock += time,
            Status::Faulted(fault) => return Err(fault.into()),
            _ => host.clock += Duration::from_secs(1) / 45,
        }
    }
    let memory = instance.memory();
    println!("It used {} of {} bytes.", memory.peak, memory.limit);
    assert_eq!(instance.global("touches"), Some(Value::Integer(2)));
    Ok(())
}
