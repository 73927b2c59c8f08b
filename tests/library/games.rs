//! The bundled games' computers, played in the emulator under a referee that sees only the screen
//! and works out the lines for itself. `-- --nocapture` prints the figures in `docs/figures.md`.

use std::path::{Path, PathBuf};
use std::process::Command;

use typein::{Spectrum, Value};

const FRAMES_PER_SECOND: u64 = 50;
const CENTRE_OF_CUBE: usize = 13;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    X,
    O,
}

impl Side {
    fn other(self) -> Self {
        if self == Self::X { Self::O } else { Self::X }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Game {
    Square,
    FirstLine,
    MostLines,
}

impl Game {
    fn listing(self) -> PathBuf {
        let name = if self == Self::Square { "tic-tac-toe.bas" } else { "3d-tic-tac-toe-plus.bas" };
        Path::new(env!("CARGO_MANIFEST_DIR")).join("programs").join(name)
    }

    fn load(self) -> Spectrum {
        Spectrum::load(self.listing()).unwrap()
    }

    /// Answers the menu. With no side for the computer, there are two players.
    fn choose(self, spectrum: &mut Spectrum, computer: Option<Side>) {
        let rules = match self {
            Self::Square => "",
            Self::FirstLine => "1",
            Self::MostLines => "2",
        };
        let players = match computer {
            None => "2",
            Some(Side::O) => "11",
            Some(Side::X) => "12",
        };
        spectrum.keys(&format!("{rules}{players}")).unwrap();
        spectrum.wait_text("X's turn").unwrap();
    }

    fn cells(self) -> usize {
        if self == Self::Square { 9 } else { 27 }
    }

    fn most_frames_to_answer(self) -> u64 {
        FRAMES_PER_SECOND * if self == Self::Square { 2 } else { 4 }
    }

    /// Three cells are in line when one is halfway between the others on every axis.
    fn lines(self) -> Vec<[usize; 3]> {
        let cells = self.cells();
        let pairs = (0..cells).flat_map(|a| (a + 2..cells).map(move |c| [a, (a + c) / 2, c]));
        let is_straight = |&[a, b, c]: &[usize; 3]| {
            [1, 3, 9].iter().all(|axis| a / axis % 3 + c / axis % 3 == 2 * (b / axis % 3))
        };
        pairs.filter(is_straight).collect()
    }

    fn keys(self, cell: usize) -> String {
        match self {
            Self::Square => (cell + 1).to_string(),
            _ => format!("{}{}", cell / 9 + 1, &"qweasdzxc"[cell % 9..][..1]),
        }
    }

    /// A mark is known by its bottom right character, which is the last to be drawn.
    fn marks_shown(self, spectrum: &Spectrum) -> Vec<Option<Side>> {
        let text = spectrum.screen_text();
        let rows: Vec<_> = text.lines().collect();
        let mark = |cell: usize| {
            let (plane, down, across) = (cell / 9, cell / 3 % 3, cell % 3);
            let (row, column, cross, nought) = match self {
                Self::Square => (5 + 7 * down, 5 + 7 * across, 'Ⓠ', 'Ⓟ'),
                _ => (5 + 3 * down, 3 + 10 * plane + 3 * across, 'Ⓘ', 'Ⓠ'),
            };
            let shown = rows[row].chars().nth(column)?;
            (shown == cross).then_some(Side::X).or((shown == nought).then_some(Side::O))
        };
        (0..self.cells()).map(mark).collect()
    }
}

/// The referee's own record of a game.
#[derive(Clone, Debug)]
struct Board {
    game: Game,
    lines: Vec<[usize; 3]>,
    /// X's and O's by turns.
    moves: Vec<usize>,
}

impl Board {
    fn new(game: Game) -> Self {
        Self { game, lines: game.lines(), moves: Vec::new() }
    }

    fn mark(&self, cell: usize) -> Option<Side> {
        self.moves.iter().position(|&taken| taken == cell).map(|turn| [Side::X, Side::O][turn % 2])
    }

    fn marks(&self) -> Vec<Option<Side>> {
        (0..self.game.cells()).map(|cell| self.mark(cell)).collect()
    }

    fn count(&self, line: &[usize; 3], mark: Option<Side>) -> usize {
        line.iter().filter(|&&cell| self.mark(cell) == mark).count()
    }

    fn score(&self, side: Side) -> usize {
        self.lines.iter().filter(|line| self.count(line, Some(side)) == 3).count()
    }

    fn leader(&self) -> Option<Side> {
        [Side::X, Side::O].into_iter().find(|&side| self.score(side) > self.score(side.other()))
    }

    fn is_over(&self) -> bool {
        self.moves.len() == self.game.cells()
            || self.game != Game::MostLines && self.leader().is_some()
    }

    fn legal_cells(&self) -> Vec<usize> {
        let is_closed = |cell| cell == CENTRE_OF_CUBE && self.moves.is_empty();
        (0..self.game.cells()).filter(|&it| self.mark(it).is_none() && !is_closed(it)).collect()
    }

    /// The legal cells on `at_least` lines that hold `marks` of the side's and none of the other's.
    fn cells_on_open_lines(&self, side: Side, marks: usize, at_least: usize) -> Vec<usize> {
        let is_open = |line: &&[usize; 3]| {
            self.count(line, Some(side)) == marks && self.count(line, None) == 3 - marks
        };
        let open: Vec<_> = self.lines.iter().filter(is_open).collect();
        let mut cells = self.legal_cells();
        cells.retain(|cell| open.iter().filter(|line| line.contains(cell)).count() >= at_least);
        cells
    }

    /// The most urgent thing that the side can do, and the cells that do it.
    fn duty(&self, side: Side) -> (Duty, Vec<usize>) {
        let duties = [
            (Duty::Win, self.cells_on_open_lines(side, 2, 1)),
            (Duty::Block, self.cells_on_open_lines(side.other(), 2, 1)),
            (Duty::Fork, self.cells_on_open_lines(side, 1, 2)),
        ];
        let urgent = duties.into_iter().find(|(_, cells)| !cells.is_empty());
        urgent.unwrap_or_else(|| (Duty::Free, self.legal_cells()))
    }

    fn message(&self) -> String {
        match self.leader() {
            _ if !self.is_over() => ["X's turn", "O's turn"][self.moves.len() % 2].into(),
            Some(side) => format!("{side:?} wins"),
            None => "Draw".into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Duty {
    Win,
    Block,
    Fork,
    Free,
}

/// The computer's results.
#[derive(Debug, Default)]
struct Figures {
    won: usize,
    drawn: usize,
    lost: usize,
    slowest_frames: u64,
    /// Kept to show that the games really did put each duty to the test.
    duties_met: Vec<Duty>,
}

impl Figures {
    fn print(&self, title: &str) {
        let Self { won, drawn, lost, .. } = self;
        let seconds = self.slowest_frames as f64 / FRAMES_PER_SECOND as f64;
        println!("{title}: {won} won, {drawn} drawn, {lost} lost; slowest answer {seconds:.2} s");
    }

    fn assert_met(&self, duties: &[Duty]) {
        for duty in duties {
            assert!(self.duties_met.contains(duty), "no game called for a {duty:?}");
        }
    }
}

/// A game against the computer, at the human's turn or over. Every move is checked as it is made.
#[derive(Clone)]
struct Match {
    spectrum: Spectrum,
    board: Board,
    computer: Side,
}

impl Match {
    fn start(game: Game, mut spectrum: Spectrum, computer: Side, figures: &mut Figures) -> Self {
        game.choose(&mut spectrum, Some(computer));
        let asked_at = spectrum.frames();
        let mut started = Self { spectrum, board: Board::new(game), computer };
        if computer == Side::X {
            started.await_answer(asked_at, figures);
        }
        started.check_screen(figures);
        started
    }

    /// The answer is timed from before the move's last key, so it includes drawing that move.
    fn play(&mut self, cell: usize, figures: &mut Figures) {
        let keys = self.board.game.keys(cell);
        let (plane, last_key) = keys.split_at(keys.len() - 1);
        self.spectrum.keys(plane).unwrap();
        let asked_at = self.spectrum.frames();
        self.spectrum.keys(last_key).unwrap();
        self.board.moves.push(cell);
        if !self.board.is_over() {
            self.await_answer(asked_at, figures);
        }
        self.check_screen(figures);
    }

    fn await_answer(&mut self, asked_at: u64, figures: &mut Figures) {
        let Self { spectrum, board, computer } = self;
        let (game, moves) = (board.game, &board.moves);
        let answer = loop {
            let frames = spectrum.frames() - asked_at;
            assert!(frames <= game.most_frames_to_answer(), "no answer in time to {moves:?}");
            let shown = game.marks_shown(spectrum);
            let is_new = |&cell: &usize| shown[cell] == Some(*computer) && !moves.contains(&cell);
            if let Some(cell) = (0..game.cells()).find(is_new) {
                figures.slowest_frames = figures.slowest_frames.max(frames);
                break cell;
            }
            spectrum.wait_frames(1).unwrap();
        };
        let (duty, cells) = board.duty(*computer);
        assert!(cells.contains(&answer), "after {moves:?}, {answer} is no {duty:?}: {cells:?} are");
        figures.duties_met.push(duty);
        board.moves.push(answer);
    }

    fn check_screen(&mut self, figures: &mut Figures) {
        let Self { spectrum, board, computer } = self;
        let (game, moves) = (board.game, &board.moves);
        if let Err(error) = spectrum.wait_text(&board.message()) {
            panic!("after {moves:?}: {error}\n{}", spectrum.screen_text());
        }
        assert_eq!(game.marks_shown(spectrum), board.marks(), "after {moves:?}");
        if game != Game::Square {
            let text = spectrum.screen_text();
            let shown = [15, 17].map(|row| text.lines().nth(row)?.split_whitespace().nth(2));
            let scores = [Side::X, Side::O].map(|side| Some(board.score(side)));
            assert_eq!(shown.map(|score| score?.parse().ok()), scores, "after {moves:?}");
        }
        if board.is_over() {
            match board.leader() {
                Some(side) if side == *computer => figures.won += 1,
                Some(_) => figures.lost += 1,
                None => figures.drawn += 1,
            }
        }
    }

    fn play_every_continuation(&self, figures: &mut Figures) {
        if self.board.is_over() {
            let Board { moves, .. } = &self.board;
            assert_ne!(self.board.leader(), Some(self.computer.other()), "lost to {moves:?}");
            return;
        }
        for cell in self.board.legal_cells() {
            let mut branch = self.clone();
            branch.play(cell, figures);
            branch.play_every_continuation(figures);
        }
    }
}

/// A linear congruential generator, so that a seed gives the same game everywhere.
struct Dice(u64);

impl Dice {
    fn pick(&mut self, cells: &[usize]) -> usize {
        self.0 = self.0.wrapping_add(1).wrapping_mul(6_364_136_223_846_793_005);
        cells[(self.0 >> 33) as usize % cells.len()]
    }
}

/// The computer takes each side in turn. The human picks at random among the cells of `choices`.
fn play_seeded_games(game: Game, games: u64, choices: fn(&Match) -> Vec<usize>) -> Figures {
    let mut figures = Figures::default();
    let starts = [Side::X, Side::O].map(|side| Match::start(game, game.load(), side, &mut figures));
    for (seed, start) in (0..games).zip(starts.iter().cycle()) {
        let (mut current, mut dice) = (start.clone(), Dice(seed));
        while !current.board.is_over() {
            current.play(dice.pick(&choices(&current)), &mut figures);
        }
    }
    figures
}

fn any_cell(current: &Match) -> Vec<usize> {
    current.board.legal_cells()
}

fn wins_blocks_and_forks(current: &Match) -> Vec<usize> {
    current.board.duty(current.computer.other()).1
}

fn play_every_square_game(computer: Side) {
    let mut figures = Figures::default();
    Match::start(Game::Square, Game::Square.load(), computer, &mut figures)
        .play_every_continuation(&mut figures);
    figures.print(&format!("3x3 as {computer:?}, every game"));
    figures.assert_met(&[Duty::Win, Duty::Block]);
}

#[test]
fn square_computer_never_loses_as_x() {
    play_every_square_game(Side::X);
}

#[test]
fn square_computer_never_loses_as_o() {
    play_every_square_game(Side::O);
}

#[test]
fn cube_computer_makes_the_first_line_in_95_of_100_games_against_random_play() {
    let figures = play_seeded_games(Game::FirstLine, 100, any_cell);
    figures.print("3-D first line, random play");
    assert!(figures.won >= 95);
    figures.assert_met(&[Duty::Win, Duty::Block, Duty::Fork]);
}

#[test]
fn cube_computer_makes_most_lines_in_95_of_100_games_against_random_play() {
    let figures = play_seeded_games(Game::MostLines, 100, any_cell);
    figures.print("3-D most lines, random play");
    assert!(figures.won >= 95);
    figures.assert_met(&[Duty::Win, Duty::Block, Duty::Fork]);
}

/// Random play seldom makes a threat, so it asks for few blocks.
#[test]
fn cube_computer_wins_blocks_and_forks_against_a_player_who_does_too() {
    let figures = play_seeded_games(Game::FirstLine, 20, wins_blocks_and_forks);
    figures.print("3-D first line, careful play");
    figures.assert_met(&[Duty::Win, Duty::Block, Duty::Fork]);
}

/// The last move makes five lines and follows one that made two, all to be recoloured before the
/// computer can answer. It is the most work that a search of games could find.
#[test]
fn cube_computer_answers_in_time_after_five_lines_at_once() {
    let (game, mut figures) = (Game::MostLines, Figures::default());
    let mut current = Match::start(game, game.load(), Side::O, &mut figures);
    for cell in [4, 3, 7, 20, 16, 15, 8, 18, 26, 24, 12, 0] {
        current.play(cell, &mut figures);
    }
    let before = current.board.score(Side::X);
    current.play(6, &mut figures);
    assert_eq!(current.board.score(Side::X), before + 5);
    figures.print("3-D most lines, five lines at once");
}

/// The listings keep a line once for each of its cells, so each copy could be wrong by itself.
#[test]
fn every_line_wins_whichever_of_its_cells_comes_last() {
    for (game, lines) in [(Game::Square, 8), (Game::FirstLine, 49)] {
        assert_eq!(game.lines().len(), lines);
        let mut start = game.load();
        game.choose(&mut start, None);
        for line in game.lines() {
            let others: Vec<_> = (0..game.cells()).filter(|cell| !line.contains(cell)).collect();
            // The middle cell never opens, since it may be the closed centre.
            let [a, b, c] = line;
            for [first, second, last] in [[a, b, c], [a, c, b], [c, b, a]] {
                let moves = [first, others[0], second, others[1], last];
                let mut spectrum = start.clone();
                spectrum.keys(&moves.map(|cell| game.keys(cell)).concat()).unwrap();
                assert!(spectrum.wait_text("X wins").is_ok(), "{game:?} missed {moves:?}");
            }
        }
    }
}

#[test]
fn both_games_play_from_tape_with_no_mouse() {
    let folder = tempfile::tempdir().unwrap();
    for game in [Game::Square, Game::FirstLine] {
        let tape = folder.path().join(format!("{game:?}.tap"));
        let mut convert = Command::new(env!("CARGO_BIN_EXE_typein"));
        convert.env("TYPEIN_DATA", folder.path());
        let converted = convert.arg("convert").arg(game.listing()).arg(&tape).output().unwrap();
        assert!(converted.status.success(), "{converted:?}");

        let mut figures = Figures::default();
        let mut current = Match::start(game, Spectrum::load(&tape).unwrap(), Side::O, &mut figures);
        assert!(current.spectrum.clone().click(4, 4).is_err(), "a mouse is attached");
        assert_eq!(current.spectrum.variable("mouse"), Some(Value::Number(0.0)));

        // The mouse's ports now give bytes of the screen. Make the bottom third read as a click.
        let mut haunted = current.spectrum.clone();
        haunted.wait_idle().unwrap();
        (0x5000..0x5800).for_each(|address| haunted.poke(address, !2));
        let before = haunted.screen_bytes().to_vec();
        haunted.wait_frames(10 * FRAMES_PER_SECOND).unwrap();
        assert!(haunted.screen_bytes() == before, "{game:?} saw a click");

        while !current.board.is_over() {
            current.play(current.board.legal_cells()[0], &mut figures);
        }
        assert_eq!(figures.won, 1);
    }
}
