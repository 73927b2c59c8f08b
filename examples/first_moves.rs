//! Tries every first move of the 3-D game, each on a copy of one machine, and finds the forbidden one.

use typein::Spectrum;

fn main() -> typein::Result<()> {
    let mut board =
        Spectrum::load(concat!(env!("CARGO_MANIFEST_DIR"), "/programs/3d-tic-tac-toe.bas"))?;
    board.wait_idle()?;

    for plane in 1..=3 {
        for cell in "qweasdzxc".chars() {
            let mut game = board.clone();
            game.keys(&format!("{plane}{cell}"))?;
            game.wait_idle()?;
            if !game.screen_text().contains(['Ⓐ', 'Ⓑ']) {
                println!("{plane}{cell} leaves no mark");
            }
        }
    }
    Ok(())
}
