//! From a command to a sitting: which server, and what to ask it for.

use std::time::Duration;

use nim_protocol::{
    ClientMessage, DEFAULT_PORT, First, MAX_NAME_CHARS, SeatToken, ServerMessage, Setup, clean_name,
};

use super::sitting::{Plan, Sitting};
use super::transcript::Transcript;
use crate::command::{Invocation, Way};
use crate::console::{Console, Screen};
use crate::failure::Failure;
use crate::home::{Bookmark, Home, Place};
use crate::interrupt::Interrupt;
use crate::net::{self, Address, Caller, Connection, Site};
use crate::programs::{Bot, Program};

/// How long `resume` tries a server that should be up, and a host who may still be coming back.
const SERVER_PATIENCE: Duration = Duration::from_secs(3);
const HOST_PATIENCE: Duration = Duration::from_secs(120);

/// Plays or watches as `way` says.
pub(crate) async fn start(
    way: &Way,
    invocation: &Invocation,
    interrupt: &Interrupt,
) -> Result<(), Failure> {
    let (token, setup) = (SeatToken(rand::random()), invocation.setup.clone());
    let bot = !invocation.programs.is_empty();
    let opening = match *way {
        Way::Against(ref program) => return against(program, invocation, interrupt).await,
        Way::Resume if invocation.server.is_none() => {
            return resume_latest(invocation, interrupt).await;
        }
        Way::Resume => ClientMessage::Resume { token: None },
        Way::Computer => ClientMessage::Play {
            token,
            setup,
            level: invocation.level,
            seed: invocation.seed,
            bot,
        },
        Way::Match => ClientMessage::Match { token, setup },
        Way::Host => ClientMessage::Host { token, setup, bot },
        Way::Join(code) => ClientMessage::Join { token, code },
        Way::Watch(code) => ClientMessage::Watch { code },
    };
    let address = match (&invocation.server, way) {
        (Some(address), _) => Some(address.clone()),
        (None, Way::Join(code) | Way::Watch(Some(code))) => Some(net::find_room(*code).await?),
        (None, Way::Match | Way::Watch(None)) => Some(net::find_server().await?),
        (None, _) => None,
    };
    let name = (!matches!(way, Way::Watch(_) | Way::Resume)).then(|| invocation.name.clone());
    let caller = Caller { home: invocation.home.clone(), name, expects: None };
    let site = Site::open(address.as_ref(), caller).await?;
    if invocation.server.is_none() && address.is_some() {
        Screen::default().notice(&format!("Found {}.", site.title()));
    }
    if let (Some(asked), Some(given)) = (&site.caller.name, &site.connection.name)
        && asked != given
    {
        Screen::default().notice(&format!("The name {asked} is taken here, so you are {given}."));
    }
    let guest_port = matches!(way, Way::Host).then_some(DEFAULT_PORT);
    sitting(site, opening, guest_port, invocation)?.run(interrupt).await.result
}

fn sitting(
    site: Site,
    opening: ClientMessage,
    guest_port: Option<u16>,
    invocation: &Invocation,
) -> Result<Sitting, Failure> {
    let bot = invocation.programs.first().map(start_bot).transpose()?;
    let console = match (&bot, &opening) {
        (Some(_), _) | (_, ClientMessage::Watch { .. }) => Console::without_keyboard(),
        _ => Console::for_person()?,
    };
    let recorded = site.private.is_none() || site.connection.server.stores;
    let plan = Plan { opening, games: invocation.games, guest_port, bot, recorded };
    Ok(Sitting::new(site, plan, Transcript::new(console, invocation.numbers)))
}

fn start_bot(program: &Program) -> Result<Bot, Failure> {
    Bot::start(program).map_err(|trouble| {
        Failure::Unfinished(format!("The bot {}; fix that and try again.", trouble.what))
    })
}

/// Goes back to the newest bookmark that still has a game, or else asks the private server.
async fn resume_latest(invocation: &Invocation, interrupt: &Interrupt) -> Result<(), Failure> {
    let caller = Caller { home: invocation.home.clone(), name: None, expects: None };
    while let Some(bookmark) = invocation.home.latest_bookmark() {
        let site = site_of(&bookmark, caller.clone()).await.inspect_err(|_| bookmark.postpone())?;
        let guest_port =
            if let Place::Hosted { port } = bookmark.place { Some(port) } else { None };
        let opening = ClientMessage::Resume { token: Some(bookmark.token) };
        let exit = sitting(site, opening, guest_port, invocation)?.run(interrupt).await;
        if !exit.found_nothing || !bookmark.remove() {
            return exit.result;
        }
    }
    let site = Site::open(None, caller).await?;
    sitting(site, ClientMessage::Resume { token: None }, None, invocation)?
        .run(interrupt)
        .await
        .result
}

async fn site_of(bookmark: &Bookmark, mut caller: Caller) -> Result<Site, Failure> {
    let Place::Remote { address, id, one_room } = &bookmark.place else {
        return Site::open(None, caller).await;
    };
    let address: Address = address.parse().map_err(|why| {
        Failure::Unfinished(format!(
            "The note of your last game has a bad address ({why}); name its server with --server."
        ))
    })?;
    caller.expects = id.parse().ok();
    let connection = match Connection::open(&address, &caller).await {
        Ok(connection) => connection,
        Err(_) if *one_room => {
            Screen::default()
                .notice(&format!("Waiting for the host at {address} to resume too..."));
            net::redial(&address, &caller, HOST_PATIENCE).await?
        }
        Err(_) => net::redial(&address, &caller, SERVER_PATIENCE).await?,
    };
    Ok(Site { connection, caller, private: None })
}

/// Seats a program in a room of a throwaway server, and joins it.
async fn against(
    program: &Program,
    invocation: &Invocation,
    interrupt: &Interrupt,
) -> Result<(), Failure> {
    let caller = |name: String| Caller { home: Home::default(), name: Some(name), expects: None };
    let site = Site::open(None, caller(invocation.name.clone())).await?;
    let mut far_site =
        Site::open(Some(site.connection.address()), caller(name_of(program))).await?;
    let first = invocation.setup.first.map(|first| match first {
        First::Me => First::Opponent,
        First::Opponent => First::Me,
        First::Random => First::Random,
    });
    let setup = Setup { first, ..invocation.setup.clone() };
    let hosting = ClientMessage::Host { token: SeatToken(rand::random()), setup, bot: true };
    let ServerMessage::Waiting { code: Some(code), .. } = far_site.connection.ask(&hosting).await?
    else {
        return Err(Failure::confused());
    };

    let plan = Plan {
        opening: hosting,
        games: Some(u32::MAX),
        guest_port: None,
        bot: Some(start_bot(program)?),
        recorded: false,
    };
    let far_side = Sitting::new(far_site, plan, Transcript::new(Console::unseen(), true));
    let near_side = sitting(
        site,
        ClientMessage::Join { token: SeatToken(rand::random()), code },
        None,
        invocation,
    )?;
    let near_gone = Interrupt::default();
    let (near, far) = tokio::join!(
        async {
            let exit = near_side.run(interrupt).await;
            near_gone.raise();
            exit
        },
        far_side.run(&near_gone),
    );
    if far.bot_failed { far.result } else { near.result }
}

fn name_of(program: &Program) -> String {
    let label = program.label();
    let file = std::path::Path::new(&label).file_name().unwrap_or_default().to_string_lossy();
    clean_name(&file.chars().take(MAX_NAME_CHARS).collect::<String>())
        .unwrap_or_else(|_| "Homework".into())
}
