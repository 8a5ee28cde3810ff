package model

import "github.com/detvet/detvet/internal/guess"

// Ecosystems returns the tables of the frameworks whose calls store state, replay commands or generate code.
func Ecosystems() []Table { return ecosystems }

var ecosystems = []Table{
	// Kubernetes. Typed clients and listers need no rows: see kubernetes.go.
	{"sigs.k8s.io/controller-runtime/pkg/client", []Group{
		{"Writer.Create Writer.Update Writer.Patch Writer.Apply SubResourceWriter.Update SubResourceWriter.Patch SubResourceWriter.Apply", cluster(2)},
		{"StatusWriter.Update StatusWriter.Patch", cluster(2)}, // before v0.14
		{"RawPatch", cluster(1)},
		{"Reader.List", Row{Op: Shuffle, With: 2, Doubt: guess.SortedByServer}},
		{"New NewWithWatch", Row{Op: Measure, Data: From(0), Trait: Uncached}},
	}},
	{"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil", []Group{
		{"CreateOrUpdate CreateOrPatch", Row{Op: Deliver, Data: Only(2), With: 3, Class: Encode, Format: JSON, To: ClusterObject}},
	}},
	{"k8s.io/client-go/tools/cache", []Group{
		{"Store.List Store.ListKeys Indexer.Index Indexer.IndexKeys Indexer.ByIndex Indexer.ListIndexFuncValues", listsCache},
	}},
	{"k8s.io/apimachinery/third_party/forked/golang/reflect", []Group{
		{"Equalities.Deep*", Row{Op: Consume, Data: Only(1) | Only(2), Class: Compare}},
	}},
	{"k8s.io/apimachinery/pkg/apis/meta/unstructured", []Group{
		{"Unstructured.MarshalJSON", derive},
		{"SetNestedField SetNestedSlice SetNestedStringSlice SetNestedMap", Row{Op: Enter, With: 1}},
	}},

	// Chains. A store charges gas for each write, and a tree takes its shape from their order.
	{"cosmossdk.io/store/types github.com/cosmos/cosmos-sdk/store/types", []Group{
		{"BasicKVStore.Set BasicKVStore.Delete GBasicKVStore.Set GBasicKVStore.Delete", inTurn(1, ChainState)},
	}},
	{"cosmossdk.io/store/prefix github.com/cosmos/cosmos-sdk/store/prefix", []Group{
		{"Store.Set Store.Delete GStore.Set GStore.Delete", inTurn(1, ChainState)},
	}},
	{"cosmossdk.io/core/store", []Group{
		{"Set Delete KVStore.Set KVStore.Delete", inTurn(1, ChainState)}, // KVStore has been an alias of an interface with no name
	}},
	{"cosmossdk.io/collections", []Group{
		{"Map.Set Map.Remove IndexedMap.Set IndexedMap.Remove LookupMap.Set LookupMap.Remove KeySet.Set KeySet.Remove Item.Set Sequence.Set Vec.Push", inTurn(2, ChainState)},
	}},
	{"cosmossdk.io/core/event", []Group{
		{"Manager.Emit Manager.EmitKV", inTurn(1, ChainEvents)},
	}},
	{"github.com/cosmos/cosmos-sdk/types", []Group{
		{"EventManager.Emit* EventManagerI.Emit*", inTurn(1, ChainEvents)},
	}},
	{"github.com/cosmos/cosmos-sdk/codec", []Group{
		{"BinaryCodec.Marshal* BinaryCodec.MustMarshal*", Row{Op: Consume, Data: Only(1), Class: Encode, Format: JSON, To: ChainBytes}},
	}},
	{"github.com/cometbft/cometbft/abci/types github.com/tendermint/tendermint/abci/types github.com/cometbft/cometbft/api/cometbft/abci", []Group{
		{"ResponseInitChain ResponseFinalizeBlock ExecTxResult ValidatorUpdate", reply},
		{"ResponseBeginBlock ResponseDeliverTx ResponseEndBlock InitChainResponse FinalizeBlockResponse", reply}, // before and after v0.38
		{"ResponsePrepareProposal PrepareProposalResponse", Row{Op: Reply}},                                      // one node makes it
	}},
	{"github.com/cometbft/cometbft/crypto/merkle github.com/tendermint/tendermint/crypto/merkle", []Group{
		{"HashFromByteSlices* ProofsFromByteSlices", hashes},
	}},
	{"github.com/hyperledger/fabric-chaincode-go/shim", []Group{
		// A peer sorts the writes of a transaction by key, and keeps only its last event.
		{"ChaincodeStubInterface.PutState ChaincodeStubInterface.PutPrivateData ChaincodeStub.PutState ChaincodeStub.PutPrivateData", deliver(From(1), ChainState)},
		{"ChaincodeStubInterface.SetEvent ChaincodeStub.SetEvent", inTurn(1, ChainEvents)},
		{"Success", deliver(Only(0), ChainBytes)},
	}},
	{"github.com/ethereum/go-ethereum/rlp", []Group{
		// A node writes its own journals in RLP too, so it is an encoder like any other.
		{"Encode", encode(1, RLP, NoTrait)},
		{"EncodeToBytes EncodeToReader", marshal(0, RLP, NoTrait)},
	}},
	{"github.com/ethereum/go-ethereum/crypto", []Group{
		{"Keccak* HashData Sign", hashes},
	}},

	// Workflows. A replay matches the commands with the history by their position.
	{"go.temporal.io/sdk/workflow go.uber.org/cadence/workflow", []Group{
		{"ExecuteActivity ExecuteLocalActivity ExecuteChildWorkflow SignalExternalWorkflow* RequestCancelExternalWorkflow* NewTimer* Sleep", inTurn(1, WorkflowHistory)},
		{"With*", measure},
		{"Go", Row{Op: Run, With: 1}}, // coroutines start in turn
		{"GoNamed", Row{Op: Run, With: 2}},
	}},

	// Terraform.
	{"github.com/hashicorp/terraform-plugin-sdk/helper/schema", []Group{
		{"ResourceData.Set ResourceDiff.SetNew", Row{Op: Attribute, Data: Only(2), With: 1, Class: Write, To: TerraformState}},
		{"ResourceData.SetId", deliver(Only(1), TerraformState)},
		{"NewSet Set.Add", exact},
	}},
	{"github.com/hashicorp/terraform-plugin-framework/tfsdk", []Group{
		{"State.Set Plan.Set", Row{Op: Attribute, Data: Only(2), Class: Write, To: TerraformState}},
		{"State.SetAttribute Plan.SetAttribute", Row{Op: Attribute, Data: Only(3), With: 2, Class: Write, To: TerraformState}},
	}},
	{"github.com/hashicorp/terraform-plugin-framework/types github.com/hashicorp/terraform-plugin-framework/types/basetypes", []Group{
		{"ListValue* NewListValue*", deliver(From(1), TerraformState)},
		{"SetValue* NewSetValue*", exact},
	}},

	// Generators.
	{"google.golang.org/protobuf/compiler/protogen", []Group{
		{"GeneratedFile.P GeneratedFile.Write", Row{Op: Emit, Data: From(1), To: GeneratedCode}},
		{"GeneratedFile.Import", idle},
	}},
	{"github.com/dave/jennifer/jen", []Group{
		{"File.HeaderComment File.PackageComment", Row{Op: Emit, Data: From(1), To: GeneratedCode}},
		{"NewFile* File.* DictFunc Statement.Render* Statement.GoString Statement.Clone Group.Render* Group.GoString", exact},
		{"*", Row{Op: Compose, Data: From(0), To: GeneratedCode}},
	}},
	{"golang.org/x/tools/imports", []Group{
		{"Process", Row{Op: Gofmt, Data: Only(1), Class: Write, To: GeneratedCode}},
	}},

	// Caches. A client has these methods from one type, and they are in an interface for each kind of value.
	{"github.com/redis/go-redis github.com/go-redis/redis", []Group{
		{"*.Get *.GetEx *.GetDel *.Set *.SetEx *.SetNX *.Incr *.IncrBy *.Decr *.DecrBy *.Expire *.HGet *.HGetAll *.HSet *.LPush *.RPush *.LRange *.SAdd *.ZAdd",
			Row{Op: Deliver, Data: Only(2), Class: Hash, To: RedisKey}},
	}},
}

var (
	listsCache = Row{Op: Shuffle}
	reply      = Row{Op: Reply, Class: Encode, Format: JSON, To: ChainReply}
)

// cluster is the row of a call that stores the Kubernetes object at an operand.
// Objects are independent of each other, so the order of the calls does not count.
func cluster(operand int) Row {
	return Row{Op: Deliver, Data: Only(operand), Class: Encode, Format: JSON, To: ClusterObject}
}

// deliver is the row of a call whose data counts, and not its place among other calls.
func deliver(data Operands, to Destination) Row {
	return Row{Op: Deliver, Data: data, Class: Write, To: to}
}

// inTurn is the row of a call whose place among other calls counts, as do its operands from first on.
func inTurn(first int, to Destination) Row {
	return Row{Op: Deliver, Data: From(first), Class: Write, To: to, InTurn: true}
}

// seldomMatters returns a row whose data often does the same in any order.
func seldomMatters(row Row) Row {
	row.Doubt = guess.AnyOrder
	return row
}
