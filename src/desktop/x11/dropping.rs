//! Files that are dropped on the window, by the XDND protocol. Its messages would go to minifb's
//! connection, so the window names one of ours as its proxy.

use std::path::PathBuf;

use x11rb::CURRENT_TIME;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, PropMode, SelectionNotifyEvent,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::Result;

const VERSION: u32 = 5;
/// In words of four bytes. Only the first file's address is wanted.
const LONGEST_LIST: u32 = 4096;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        XdndAware,
        XdndProxy,
        XdndPosition,
        XdndStatus,
        XdndDrop,
        XdndFinished,
        XdndSelection,
        XdndActionCopy,
        UriList: b"text/uri-list",
    }
}

pub struct DropTarget {
    atoms: Atoms,
    window: u32,
    proxy: u32,
    /// The window that the files come from.
    source: u32,
}

impl DropTarget {
    pub fn new(server: &RustConnection, window: u32, proxy: u32) -> Result<Self> {
        let atoms = Atoms::new(server)?.reply()?;
        for it in [window, proxy] {
            server.change_property32(
                PropMode::REPLACE,
                it,
                atoms.XdndProxy,
                AtomEnum::WINDOW,
                &[proxy],
            )?;
            server.change_property32(
                PropMode::REPLACE,
                it,
                atoms.XdndAware,
                AtomEnum::ATOM,
                &[VERSION],
            )?;
        }
        Ok(Self { atoms, window, proxy, source: 0 })
    }

    pub fn answer(&mut self, server: &RustConnection, message: &ClientMessageEvent) -> Result<()> {
        let Atoms { XdndSelection: selection, XdndActionCopy: copy, .. } = self.atoms;
        self.source = message.data.as_data32()[0];
        if message.type_ == self.atoms.XdndPosition {
            self.send(server, self.atoms.XdndStatus, [1, 0, 0, copy])?;
        } else if message.type_ == self.atoms.XdndDrop {
            server
                .convert_selection(
                    self.proxy,
                    selection,
                    self.atoms.UriList,
                    selection,
                    CURRENT_TIME,
                )?
                .check()?;
        }
        Ok(())
    }

    /// The first file, if what was dropped is files.
    pub fn receive(
        &self,
        server: &RustConnection,
        notice: &SelectionNotifyEvent,
    ) -> Result<Option<PathBuf>> {
        let mut list = Vec::new();
        if notice.property != x11rb::NONE {
            let asked = server.get_property(
                true,
                self.proxy,
                notice.property,
                AtomEnum::ANY,
                0,
                LONGEST_LIST,
            )?;
            list = asked.reply()?.value;
        }
        let path_of = |line: &str| line.parse::<lsp_types::Uri>().ok()?.to_file_path().ok();
        let path = String::from_utf8_lossy(&list).lines().find_map(path_of);
        self.send(
            server,
            self.atoms.XdndFinished,
            [path.is_some().into(), self.atoms.XdndActionCopy, 0, 0],
        )?;
        Ok(path)
    }

    fn send(&self, server: &RustConnection, kind: u32, [a, b, c, d]: [u32; 4]) -> Result<()> {
        let message = ClientMessageEvent::new(32, self.source, kind, [self.window, a, b, c, d]);
        Ok(server.send_event(false, self.source, EventMask::NO_EVENT, message)?.check()?)
    }
}
