//! The 3-D game, as people really play it.

use crate::driver::{GAMES, Target};
use crate::player::{Button, Command, Event, HostKey, Options, Spot};
use crate::test_support::hosting::{TestHost, TestWindow};

const CELL_1Q: (u8, u8) = (4, 5);
const CELL_3X: (u8, u8) = (12, 23);

fn at_board() -> TestWindow {
    let options = Options { target: Some(Target::Game(&GAMES[0])), ..Options::default() };
    let mut window = TestWindow::new(TestHost::default(), options);
    window.wait(100);
    window.type_text(" ");
    window.wait(400);
    window
}

impl TestWindow {
    fn click(&mut self, (row, column): (u8, u8), frames: usize) {
        let spot = Spot::Paper((8 * column + 4, 191 - 8 * row - 4));
        self.after(&[Event::Press(Button::Left, spot), Event::Release], frames);
    }

    fn board(&mut self) -> Vec<u8> {
        self.wait(200);
        self.player.driver().machine().screen().into()
    }
}

fn board_after(keys: &str) -> Vec<u8> {
    let mut window = at_board();
    window.type_text(keys);
    window.board()
}

#[test]
fn a_double_click_is_one_move_and_two_slow_clicks_are_two() {
    for (frames, keys) in [(10, "1q"), (100, "1q1q")] {
        let mut window = at_board();
        window.click(CELL_1Q, frames);
        window.click(CELL_1Q, 0);
        assert!(window.board() == board_after(keys), "{keys}");
    }
    assert!(board_after("1q") != board_after("1q1q"));
}

#[test]
fn a_click_takes_back_half_a_move_and_never_a_whole_one() {
    for (typed, keys) in [("1", "3x"), ("1q 2", "1q3x"), ("1q", "1q3x")] {
        let mut window = at_board();
        typed.split(' ').for_each(|keys| _ = window.type_text(keys));
        window.click(CELL_3X, 0);
        assert!(window.board() == board_after(keys), "{typed}");
    }
}

#[test]
fn a_click_leaves_a_choice_from_a_menu_that_begins_a_buttons_keys() {
    let mut window = TestWindow::running(
        "# button: 4,5 1q\n10 PAUSE 0: PRINT \"You have chosen \";INKEY$
        20 PAUSE 0: PRINT INKEY$;: GO TO 20",
    );
    window.type_text("1");
    window.click(CELL_1Q, 0);
    assert!(window.wait(100).starts_with("You have chosen 1\n1q\n"));
}

#[test]
fn caps_lock_makes_no_difference_to_a_move() {
    assert!(board_after("3A") == board_after("3a") && board_after("3a") != board_after(""));
}

#[test]
fn a_move_can_be_undone_or_rewound_after_minutes_of_thought() {
    for command in [Command::Undo, Command::StepBack] {
        let mut window = at_board();
        window.click(CELL_1Q, 1000);
        window.click(CELL_3X, 9000);
        window.run(command.clone());
        assert!(window.board() == board_after("1q"), "{command:?}");
    }
}

#[test]
fn rewinding_says_how_far_it_has_gone_until_its_key_comes_up() {
    let mut window = TestWindow::running("10 LET n=0\n20 LET n=n+1: PRINT AT 0,0;n: GO TO 20");
    window.wait(500);
    window.after(&[Event::Down(HostKey::Function(7))], 75);
    assert!(window.player.scene().rewinding.is_some_and(|it| it.seconds == 3));
    window.after(&[Event::Up(HostKey::Function(7))], 1);
    assert!(window.player.scene().rewinding.is_none());
}

#[test]
fn a_program_that_meets_the_screen_bug_is_offered_the_correction() {
    let listing = GAMES[0].listing().1.lines().filter(|row| !row.contains("rom-fix"));
    let mut window = TestWindow::running(&listing.collect::<Vec<_>>().join("\n"));
    window.run(Command::AcceptOffer);
    assert!(window.player.driver().machine().memory.rom_fix() == crate::RomFix::Screen);
    assert!(window.player.scene().offer.is_none());
}
