package model

// A Destination says what a sink's data becomes, where its class says too little.
// It gives the sink its name in a message, and may raise the severity.
type Destination uint8

// The destinations.
const (
	NoDestination Destination = iota
	ClusterObject
	ChainState
	ChainEvents
	ChainBytes
	ChainReply
	WorkflowHistory
	TerraformState
	RedisKey
	EncodedKey
	GeneratedCode
	SQLStatement
	CommandLine
	RequestBody
)

var destinations = [...]struct {
	before, after string // the name of the call
	isState       bool
}{
	ClusterObject:   {"the Kubernetes object that ", " stores", true},
	ChainState:      {"the chain's state, by ", "", true},
	ChainEvents:     {"the chain's events, by ", "", true},
	ChainBytes:      {"the bytes that a chain's nodes must agree on, from ", "", true},
	ChainReply:      {"the reply to the consensus engine that ", " returns", true},
	WorkflowHistory: {"the history that a workflow replays, by ", "", true},
	TerraformState:  {"Terraform's state, by ", "", true},
	RedisKey:        {"the key that ", " sends to Redis", true},
	EncodedKey:      {"the keys of a map that ", " encodes", false},
	GeneratedCode:   {"the code that ", " generates", false},
	SQLStatement:    {"the SQL that ", " sends", false},
	CommandLine:     {"the arguments of the command that ", " starts", false},
	RequestBody:     {"the body of the request that ", " sends", false},
}

// Name returns the words for a sink at a call, such as "the key that rdb.Get sends to Redis".
func (d Destination) Name(call string) string {
	return destinations[d].before + call + destinations[d].after
}

// IsState reports whether a program will compare the data with that of another run, or of another machine.
func (d Destination) IsState() bool { return destinations[d].isState }
