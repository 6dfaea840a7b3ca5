//! Every message, with its English text. `Name("key")` is the word for a stored key.

macro_rules! catalogue {
    ($($name:ident $(($key:literal))? = $text:literal,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Word {
            $($name,)*
        }

        impl Word {
            #[cfg(test)]
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn of_key(key: &str) -> Option<Self> {
                const KEYS: &[(&str, Word)] = &[$($(($key, Word::$name),)?)*];
                KEYS.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
            }
        }

        pub fn word(word: Word) -> &'static str {
            match word {
                $(Word::$name => $text,)*
            }
        }
    };
}

catalogue! {
    // The launcher
    TapAGame = "Tap a game to play it",
    TouchToPlayHere = "Touch the screen to play here",
    Snake = "Snake",
    Minesweeper = "Minesweeper",
    Breakout = "Breakout",
    Settings = "Settings",
    Exit = "Exit",
    BestIs = "Best {0}",
    NoRecordYet = "No record yet",

    // Menus
    Menu = "Menu",
    Paused = "Paused",
    Resume = "Resume",
    Level = "Level",
    Start = "Start",
    Back = "Back",
    More = "More",
    Leave = "Leave",
    NewGame = "New game",
    GiveUp = "Give up",
    KeepPlaying = "Keep playing",
    AskEndGame = "End this game?",
    AskGiveUp = "Give up?",
    Sound = "Sound",
    Demos = "Demos",
    HoldTime = "Flag hold",
    Language = "Language",
    On("on") = "on",
    Off("off") = "off",
    Unplugged = "Touch panel unplugged",
    UnpluggedDetail = "The game waits until it is back.",
    GoOnWithKeys = "Go on with keys",

    // Saves and records
    Save = "Save",
    SavedGames = "Saved games",
    NoSavesYet = "No saves yet",
    NameThisSave = "Name this save",
    Replace = "Replace",
    AskReplace = "Replace it?",
    NameIsEmpty = "Give it a name",
    NameIsFull = "No room for more",
    Space = "space",
    Erase = "Erase",
    Delete = "Delete",
    AskDelete = "Delete it?",
    KeepIt = "Keep it",
    Saved = "Saved",
    Deleted = "Deleted",
    CannotSave = "Cannot save it",
    CannotDelete = "Cannot delete it",
    CannotRead = "Cannot read it",
    NotForThisKit = "Not for this kit",
    Unfinished("unfinished") = "unfinished",
    Records = "Records",

    // The side column
    Again = "Again",
    YouWin = "You win!",
    DemoWon = "Won!",
    GameOver = "Game over",
    YourMove = "Your move",
    GetReady = "Ready {0}",
    Demo = "Demo",
    TouchToPlay = "Touch\nto play",
    Best = "Best",
    NewRecord = "New record",
    Place = "Place",
    PlaceNumber = "#{0}",
    SeenBefore = "Seen before",
    NoRecord = "No record",
    Score("score") = "score",
    Seconds("s") = "s",
    Normal("normal") = "normal",

    // Snake
    Speed = "Speed",
    Field = "Field",
    Slow("slow") = "slow",
    Fast("fast") = "fast",
    Turbo("turbo") = "turbo",
    Length("length") = "length",
    Steps("steps") = "steps",
    SnakeStart = "Swipe or tap an arrow to start.",
    SnakeGoal = "Eat apples to fill the field.",
    SnakeDemo = "The autopilot is playing.",
    SnakeGaveUp = "You gave up.",
    Perfect = "Perfect!",
    SnakeFilled = "The snake fills the field.",
    Crash = "Crash!",
    SnakeHitWall = "The snake hit the wall.",
    Ouch = "Ouch!",
    SnakeHitBody = "The snake bit itself.",

    // Minesweeper
    Beginner("beginner") = "beginner",
    Intermediate("intermediate") = "intermediate",
    Expert("expert") = "expert",
    Classroom("classroom") = "classroom",
    Wide("wide") = "wide",
    Matrix("matrix") = "matrix",
    Custom("custom") = "custom",
    Layout("layout") = "layout",
    NoGuess("no-guess") = "no-guess",
    NoGuessSetting = "No-guess",
    Columns = "Columns",
    Rows = "Rows",
    MinesSetting = "Mines",
    Mines("mines") = "mines",
    Time("time") = "time",
    Hint = "Hint",
    Zoom = "Zoom",
    Dig = "Dig",
    Flag = "Flag",
    TapToDig = "Tap to dig, hold to flag",
    TapToFlag = "Tap to flag, hold to dig",
    AndDrag = "{0}, drag to move",
    MinesKeys = "Arrows move, Enter digs, F flags",
    MinesDemo = "Demo: the solver is playing",
    NoGuessFailed = "No no-guess field turned up. This one may need a guess.",
    HintStart = "The first dig is always safe. Try the green cell.",
    HintWrongFlag = "The green cell is safe: your flag on it is wrong.",
    HintByCount = "The count of mines proves the green cell safe.",
    HintByNumber = "The yellow-framed number proves the green cell safe.",
    HintByNumbers = "The yellow-framed numbers prove the green cell safe.",
    HintGuess = "Nothing is certain. The best guess has a {0}% risk.",
    HintRough = "Too hard for exact odds. This is a rough guess.",
    MinesWon = "You win! Every safe cell is open.",
    MinesWonHinted = "You win! A hinted game sets no record.",
    MinesLost = "You lose: that was a mine.",
    MinesGaveUp = "You gave up. Here is the whole field.",
    SolverWins = "The solver wins.",
    SolverHitMine = "The solver had to guess, and hit a mine.",

    // The duel
    Duel = "Duel",
    DuelKey("duel") = "duel",
    Opponent = "Opponent",
    Friend("friend") = "friend",
    Solver("solver") = "solver",
    You("you") = "you",
    FirstPlayer("player-1") = "player 1",
    SecondPlayer("player-2") = "player 2",
    Goal("goal") = "to win",
    Small("small") = "small",
    Medium("medium") = "medium",
    Large("large") = "large",
    Classic("classic") = "classic",
    PlayerToPick = "Player {0}: find a mine, and you go again.",
    YouToPick = "Your turn: find a mine, and you go again.",
    SolverToPick = "The solver's turn.",
    PlayerWins = "Player {0} wins, with more than half of the mines!",
    PlayerWinsByGivingUp = "Player {0} wins: the other player gave up.",
    DuelWon = "You win, with more than half of the mines!",
    DuelDrawn = "A draw: each found half of the mines.",
    Concede = "Give up",
    AskPlayerGivesUp = "P{0} gives up?",
    PlayerWouldLose = "Player {0} loses the duel.",
    FirstWins = "P1 wins!",
    SecondWins = "P2 wins!",
    Draw = "A draw",

    // Breakout
    GravitySetting = "Gravity",
    Gravity("gravity") = "gravity",
    Easy("easy") = "easy",
    Hard("hard") = "hard",
    Panel("panel") = "panel",
    Map("map") = "map",
    Bricks("bricks") = "bricks",
    Rainbow("rainbow") = "Rainbow",
    Heart("heart") = "Heart",
    Balloons("balloons") = "Balloons",
    Chip("chip") = "Chip",
    Sailing("sailing") = "Sailing",
    TouchToServe = "Touch to serve",
    SlideToMove = "Slide a finger anywhere to move the bar",
    BrickRule = "One hit loosens a brick, the next destroys it",
    MapCleared = "Map cleared!",
    ServeNext = "Touch to serve the next one",
    OnePoint = "1 point",
    Points = "{0} points",
    NoBricksLeft = "No bricks left, and {0}",
    PointsOnMap = "{0}, on map {1} of {2}",
}
