use std::{io::ErrorKind, thread, time::Duration};

use frisson_devices::serial;

use super::{GLANCE, Job, Reading, text::Lines};
use crate::Error;

const RETRY: Duration = Duration::from_millis(500);

/// Reads a port, and opens it again whenever it drops.
pub fn open((name, port): (&str, &str), reading: &Reading) -> Result<Job, Error> {
    let mut lines = Lines::new(name, reading)?.prompt();
    let (port, baud) = (port.to_owned(), reading.baud);
    let mut connection = serial::open(&port, baud, GLANCE)?;
    Ok(Box::new(move |outbox| {
        lines.begin(outbox)?;
        let mut buffer = [0; 4096];
        loop {
            match connection.read(&mut buffer).map_err(|error| error.kind()) {
                Ok(count @ 1..) => lines.push(&buffer[..count], outbox)?,
                Err(ErrorKind::TimedOut | ErrorKind::Interrupted) => outbox.check()?,
                Ok(0) | Err(_) => {
                    drop(connection);
                    connection = loop {
                        thread::sleep(RETRY);
                        outbox.check()?;
                        if let Ok(connection) = serial::open(&port, baud, GLANCE) {
                            break connection;
                        }
                    };
                    lines.skip_to_next();
                }
            }
        }
    }))
}
