//! The conversions that make a disk.

use super::{Converter, TakenProgram, udg_files};
use crate::basic::keyword::{GO_SUB, GO_TO, RUN, USR, VAL};
use crate::basic::{Load, LoadKind, Program, Redirection, statements};
use crate::diagnostic::{Code, Diagnostic};
use crate::error::Result;
use crate::formats::{Content, FileKind, Opened, SavedFile, disk};
use crate::machine::Model;
use crate::machine::disk::{Disk, DiskFormat};
use crate::setup::Setup;

/// On a TR-DOS disk. The +3's holds fewer.
const MOST_FILES: usize = 128;

impl Converter<'_> {
    pub(super) fn disk(&mut self, opened: Opened, format: DiskFormat) -> Result<Vec<u8>> {
        if let Some((_, file)) = self.picked(&opened.content)?
            && file.program().is_none()
        {
            let file = if file.name.is_empty() { self.named(file)? } else { file };
            return self.disk_of(vec![file], format);
        }
        let is_whole = self.wanted.program.or(self.wanted.block).is_none();
        let mut others: Vec<_> = opened.blocks().map(|it| it.code.clone()).collect();
        match &opened.content {
            Content::Disk(disk) if is_whole => return self.copy(disk, format),
            Content::Screen(screen) => {
                return self.disk_of(vec![self.screen_file(screen.clone())?], format);
            }
            Content::Tape(_) if is_whole => {
                if let Some((numbers, _)) = opened.content.files().find(|it| it.1.kind.is_none()) {
                    let number = numbers.start();
                    return Err(self.error(format!(
                        "block {number} has no header, so it cannot be a file on a disk"
                    )));
                }
                others = opened.content.files().map(|it| it.1).take(MOST_FILES + 1).collect();
                if others.len() > MOST_FILES {
                    return Err(self.error("it has more files than a disk holds"));
                }
                let Some(first) = others.iter().position(|it| it.program().is_some()) else {
                    return self.disk_of(others, format);
                };
                others.remove(first);
            }
            _ => {}
        }
        let TakenProgram { mut program, directives, file, .. } = self.program(&opened.content)?;
        if is_whole {
            self.notices.retain(|it| it.code != Code::Choice);
        }
        self.note_what_disk_lacks(&program, &directives.setup, format);
        program.name = Some(disk::start_name(format).into());
        let first_line = program.lines().next().map(|it| it.number);
        program.autostart = program.autostart.or(first_line);
        let (extra, damage) = file.map(|(_, it)| (it.extra, it.damage)).unwrap_or_default();
        others.insert(0, SavedFile { extra, damage, ..SavedFile::of_program(&program) });
        self.note_extra(&others[0]);
        if let first @ [_, ..] = &udg_files(&opened, &mut program)[..] {
            others[0].name = b"main".into();
            others.splice(..0, first.iter().cloned());
        }
        let files = self.with_disk_loads(others, format)?;
        self.disk_of(files, format)
    }

    /// Makes each LOAD that would have found one of these files on a tape find it on the disk.
    fn with_disk_loads(
        &mut self,
        mut files: Vec<SavedFile>,
        format: DiskFormat,
    ) -> Result<Vec<SavedFile>> {
        let loads: Vec<_> =
            files.iter().map(|it| it.program().map(|it| it.loads()).unwrap_or_default()).collect();
        let found = self.files_for(&loads, &files)?;
        // A LOAD may have more of a name than the ten characters that a tape keeps.
        for (load, &index) in loads.iter().flatten().zip(&found) {
            if let (Some(name @ [_, ..]), Some(index)) = (load.name.as_deref(), index) {
                files[index].name = name.trim_ascii_end().into();
            }
        }
        let names = unique_names(&files, format);
        let mut found = found.into_iter();
        let mut changed_lines = Vec::new();
        let has_others = files.len() > 1;
        for (file, loads) in files.iter_mut().zip(&loads) {
            let Some(program) = file.program() else { continue };
            self.note_order_of_loads(&program, loads);
            let redirections = loads.iter().map(|load| {
                let new_name = found.next().flatten().map(|index| &names[index]);
                let is_same = |new: &&Vec<u8>| {
                    load.name.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(new))
                };
                let redirection = match new_name {
                    _ if load.is_for_disk => Redirection::None,
                    Some(name) if format.is_tr_dos() || !is_same(&name) => {
                        Redirection::Name(name.clone())
                    }
                    None if format.is_tr_dos() && load.name.is_none() && has_others => {
                        Redirection::SameName
                    }
                    _ => Redirection::None,
                };
                changed_lines.extend((redirection != Redirection::None).then_some(load.line));
                redirection
            });
            let changed =
                program.with_disk_loads(&redirections.collect::<Vec<_>>(), format.is_tr_dos());
            let changed = changed
                .ok_or_else(|| self.error("there is no room to make its LOADs read the disk"))?;
            *file = SavedFile { damage: file.damage.take(), ..SavedFile::of_program(&changed) };
        }
        if let Some(first) = changed_lines.first() {
            let count = changed_lines.len();
            let message = format!(
                "{count} of its LOADs are changed to read the disk, the first in line {first}"
            );
            self.note(Code::Disk, message);
        }
        Ok(files)
    }

    /// A tape gives its files in the order that the LOADs run, and a disk's are named in line order.
    fn note_order_of_loads(&mut self, program: &Program, loads: &[Load]) {
        let nameless: Vec<_> = loads.iter().filter(|it| it.name.as_deref() == Some(&[])).collect();
        let [first, .., last] = &nameless[..] else { return };
        let mut before_last = program.lines().take_while(|line| line.number <= last.line);
        let jumps = |text: &[u8]| {
            statements(text).iter().any(|it| matches!(it.command, Some(GO_TO | GO_SUB | RUN)))
        };
        let starts_late = program.autostart.is_some_and(|line| line > first.line);
        if first.line < last.line
            && (starts_late
                || before_last.any(|line| line.number < last.line && jumps(line.text())))
        {
            let message = format!(
                "the LOADs in lines {} to {} get the files in that order, but may run in another",
                first.line, last.line
            );
            let warning = Diagnostic::warning(Code::Disk, message).in_file(&self.name);
            self.notices.push(warning.with_help("give each LOAD its file's name"));
        }
    }

    /// For each LOAD, the index of its file. One with no name takes the next of its kind.
    fn files_for(
        &mut self,
        loads: &[Vec<Load>],
        files: &[SavedFile],
    ) -> Result<Vec<Option<usize>>> {
        let mut found = Vec::new();
        let mut next = 1;
        let mut nameless = None;
        for load in loads.iter().flatten() {
            let is_of_kind = |&index: &usize| {
                load.kind
                    == match files[index].kind {
                        Some(FileKind::Program { .. }) => LoadKind::Program,
                        Some(FileKind::Array { .. }) => LoadKind::Array,
                        _ => LoadKind::Code,
                    }
            };
            let index = match load.name.as_deref() {
                None => None,
                Some([]) => {
                    nameless = Some(load.line);
                    let index = (next..files.len()).find(is_of_kind);
                    if index.is_none() {
                        let message = format!(
                            "the LOAD in line {} has no name, and no file on the disk is for it",
                            load.line
                        );
                        self.notices
                            .push(Diagnostic::warning(Code::Disk, message).in_file(&self.name));
                    }
                    index
                }
                Some(name) => (1..files.len()).filter(is_of_kind).find(|&it| {
                    files[it].name.eq_ignore_ascii_case(name[..name.len().min(10)].trim_ascii_end())
                }),
            };
            next = index.map_or(next, |it| it + 1);
            found.push(index);
        }
        let unloaded = (1..files.len()).find(|&index| !found.contains(&Some(index)));
        if let Some((line, index)) = nameless.zip(unloaded) {
            let message = format!(
                "no LOAD is only for {}, and a disk has no next file to give line {line}",
                files[index].place()
            );
            let error = Diagnostic::error(Code::Disk, message).in_file(&self.name);
            return Err(error.with_help("give each file a LOAD of its own").into());
        }
        Ok(found)
    }

    pub(super) fn disk_of(
        &mut self,
        mut files: Vec<SavedFile>,
        format: DiskFormat,
    ) -> Result<Vec<u8>> {
        let names = unique_names(&files, format);
        for (file, name) in files.iter_mut().zip(names) {
            self.note_extra(file);
            if let Some(damage) = file.damage.take() {
                return Err(self.error(damage.within(file.place())));
            }
            file.name = name;
        }
        let label = self.wanted.name.as_ref().unwrap_or(&self.wanted.stem);
        let label = if format == DiskFormat::Trd { label } else { "" };
        let disk = disk::of_files(format, label, &files);
        disk.and_then(|it| disk::write(&it, format)).map_err(|it| self.error(it))
    }

    fn copy(&mut self, disk: &Disk, format: DiskFormat) -> Result<Vec<u8>> {
        if disk.format.is_tr_dos() != format.is_tr_dos() {
            let dos = if disk.format.is_tr_dos() { "TR-DOS" } else { "+3DOS" };
            let message =
                format!("it is a {dos} disk, and its programs would not run from the other kind");
            let error = Diagnostic::error(Code::Disk, message).in_file(&self.name);
            return Err(error
                .with_help("take its files into a folder, and make a disk of their listing")
                .into());
        }
        let written = disk::write(disk, format).or_else(|loss| {
            if format != DiskFormat::Scl {
                return Err(loss);
            }
            let warning = Diagnostic::warning(Code::Lost, loss.to_string()).in_file(&self.name);
            self.notices.push(warning.with_help("a .trd keeps all of it"));
            disk::files_as_scl(disk)
        });
        written.map_err(|it| self.error(it))
    }

    fn note_what_disk_lacks(&mut self, program: &Program, setup: &Setup, format: DiskFormat) {
        let model = if format.is_tr_dos() { Model::Pentagon } else { Model::Plus3 };
        if let Some(foreign) = program.foreign_keywords(model).next() {
            let message = format!(
                "line {} has {}, which the {model} that starts this disk lacks",
                foreign.line, foreign.spelling
            );
            self.notices.push(Diagnostic::warning(Code::Machine, message).in_file(&self.name));
        }
        // A program starts at 23755 on a tape, and code in its first remark is called by that address.
        let calls_into_itself = |line: &[u8]| {
            let mut operands = line.split(|&it| it == USR).skip(1);
            operands.any(|it| {
                let digits = it.strip_prefix(&[VAL, b'"']).unwrap_or(it);
                digits.get(..5).is_some_and(|it| (&b"23755"[..]..=b"23867").contains(&it))
            })
        };
        if format.is_tr_dos()
            && let Some(line) = program.lines().find(|it| calls_into_itself(it.text()))
        {
            let message = format!(
                "line {} calls code in the program, which TR-DOS moves up by 112 bytes",
                line.number
            );
            let warning = Diagnostic::warning(Code::Disk, message).in_file(&self.name);
            self.notices
                .push(warning.with_help("PEEK 23635+256*PEEK 23636 is where the program starts"));
        }
        let mut rest = Setup { dialect: None, force: None, ..setup.clone() };
        rest.model.take_if(|own| *own == model);
        rest.rom_fix.take_if(|fix| *fix == Default::default());
        let lost: Vec<_> =
            rest.values().iter().map(|it| format!("`{}: {}`", it.name, it.text)).collect();
        if !lost.is_empty() {
            self.note(Code::Lost, format!("a disk cannot ask for {}", lost.join(" or ")));
        }
    }
}

/// The nearest names that a disk can have. One that is taken ends in a number instead.
fn unique_names(files: &[SavedFile], format: DiskFormat) -> Vec<Vec<u8>> {
    let mut names: Vec<Vec<u8>> = Vec::new();
    for file in files {
        let mut name = disk::file_name(format, &file.name);
        if name.is_empty() || names.contains(&name) {
            let number = format!("_{}", names.len()).into_bytes();
            name =
                [&name[..name.len().min(8_usize.saturating_sub(number.len()))], &number].concat();
        }
        names.push(name);
    }
    names
}
