/// Why a device cannot be used. Each message names the cause and the next step.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// A serial port that the system would not open.
    #[error("cannot open {port}: {cause}; {advice}")]
    Port {
        /// The port's name.
        port: String,
        /// What the system said.
        cause: String,
        /// What to try.
        advice: String,
    },
    /// A serial port with no pressure sensors behind it.
    #[error(
        "{0} opened, but no pressure readings came; check that the board is powered, runs \
         frisson's firmware at 9,600 baud, and is on this port"
    )]
    NoFrames(String),
    /// Two boards that claim the same device.
    #[error("two boards say that they are the {0}; tie pin D2 to ground on the mouse's alone")]
    Twice(frisson_desk::Device),
    /// A Lab Streaming Layer stream that could not be published.
    #[error("cannot publish on Lab Streaming Layer: {0}; check the firewall and lsl_api.cfg")]
    Stream(String),
    /// A Lab Streaming Layer stream that could not be read.
    #[error("cannot read the Lab Streaming Layer stream `{name}`: {cause}")]
    Subscription {
        /// The name asked for.
        name: String,
        /// What is wrong, and what to try.
        cause: String,
    },
    /// A session with no desktop.
    #[error(
        "there is no desktop to record, since neither DISPLAY nor WAYLAND_DISPLAY is set; run \
         this in a terminal window on the participant's own screen"
    )]
    NoDesktop,
    /// A desktop that does not, or no longer, tell its events.
    #[error("cannot listen to the keyboard and mouse: {cause}; {advice}")]
    Capture {
        /// What the system said.
        cause: String,
        /// What to try.
        advice: &'static str,
    },
}
