type PigEvent = EventAt<"pig">;
type PigState = Socket["pig.view"];
