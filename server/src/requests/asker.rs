//! Whoever has sent a request, and the parts of the server that can help to answer it.

use std::sync::Arc;

use rusqlite::Connection;
use tokio::sync::oneshot;

use crate::game::{Player, PlayerId};
use crate::hub::{Command, Event, Hub, Terms};
use crate::net::{Arrival, Input, Services};
use crate::refused::{OrRefused, Refused};
use crate::school::School;
use crate::store;

/// One connection, while a request of its own is being answered.
pub(crate) struct Asker {
    /// `None` for someone who has never given a name.
    pub(crate) player: Option<Player>,
    pub(crate) arrival: Arrival,
    pub(crate) services: Arc<Services>,
}

impl Asker {
    /// Who asks, if they have a name.
    pub(super) fn viewer(&self) -> Option<PlayerId> {
        self.player.as_ref().map(|player| player.id)
    }

    /// Who asks, where that needs a name.
    pub(super) fn named(&self) -> OrRefused<PlayerId> {
        self.viewer().ok_or_else(Refused::nameless)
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
    pub(super) async fn visit<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Hub, &mut School) -> T + Send + 'static,
    ) -> OrRefused<T> {
        let (sender, answered) = oneshot::channel();
        let visit = move |hub: &Hub, school: &mut School| drop(sender.send(work(hub, school)));
        self.services.tell(Input::Visit(Box::new(visit))).await;
        answered.await.map_err(|_| Refused::stopping())
    }

    /// What the asker may do just now.
    pub(super) async fn terms(&self) -> OrRefused<Terms> {
        let viewer = self.viewer();
        self.visit(move |hub, _| hub.members().terms_of(viewer)).await
    }

    /// Passes a command to the hub, as this connection's.
    pub(super) async fn tell_hub(&self, command: Command) {
        self.services.tell(Input::Event(Event::Command(self.arrival.conn, command))).await;
    }
}
