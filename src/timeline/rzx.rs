//! What has been played, as an RZX recording.

use super::{Recording, State};
use crate::diagnostic::Diagnostic;
use crate::driver::{Probes, RzxRecorder};

impl<S: State<Moment = u64>> Recording<'_, S> {
    /// The file, from the frame `first` on, and a warning if it stops short. The run is replayed.
    pub fn to_rzx(&self, first: u64) -> (Vec<u8>, Option<Diagnostic>) {
        let mut driver = self.start.driver().clone();
        let mut inputs = self.inputs.iter().peekable();
        let mut probes = Probes::default();
        for frame in driver.frames()..self.end {
            while let Some((_, input)) = inputs.next_if(|it| it.0 <= frame) {
                // It was accepted the first time, by the same machine.
                let _ = driver.apply(input);
            }
            if frame >= first {
                probes.rzx.get_or_insert_default();
            }
            driver.run(&mut probes);
        }
        RzxRecorder::finish(*probes.rzx.unwrap_or_default(), driver.machine())
    }
}
