//! A visitor who has sent a request, with the parts of the server that can help to answer it.

use std::sync::Arc;

use rusqlite::Connection;

use super::Visitor;
use crate::game::PlayerId;
use crate::hub::{Command, Event, Hub, Terms};
use crate::net::{Arrival, Input, Services};
use crate::refused::OrRefused;
use crate::school::School;
use crate::store;

/// One connection, while a request of its own is being answered.
pub(crate) struct Asker {
    pub(crate) visitor: Visitor,
    pub(crate) arrival: Arrival,
    pub(crate) services: Arc<Services>,
}

impl Asker {
    /// Who asks, if they have a name.
    pub(super) fn viewer(&self) -> Option<PlayerId> {
        self.named().ok()
    }

    /// Who asks, where that needs a name.
    pub(super) fn named(&self) -> OrRefused<PlayerId> {
        self.visitor.player_id()
    }

    /// Works something out, on a thread that no move waits for.
    pub(super) async fn think<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> OrRefused<T> {
        self.services.queries.think(work).await
    }

    /// Reads the store, on such a thread.
    pub(super) async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> OrRefused<T> + Send + 'static,
    ) -> OrRefused<T> {
        self.services.queries.read(work).await
    }

    /// Changes the store, between two of the hub's commits.
    pub(super) async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> store::Result<T> + Send + 'static,
    ) -> OrRefused<T> {
        Ok(self.services.store.run(work).await?)
    }

    /// Does `work` between two of the hub's events. It must be quick.
    pub(super) async fn with_hub<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Hub, &mut School) -> T + Send + 'static,
    ) -> OrRefused<T> {
        self.services.with_hub(|hub, school| work(hub, school)).await
    }

    /// What the asker may do just now.
    pub(super) async fn terms(&self) -> OrRefused<Terms> {
        let viewer = self.viewer();
        self.with_hub(move |hub, _| hub.members().terms_of(viewer)).await
    }

    /// Passes a command to the hub, as this connection's.
    pub(super) async fn tell_hub(&self, command: Command) {
        self.services.tell(Input::Event(Event::Command(self.arrival.conn, command))).await;
    }
}
