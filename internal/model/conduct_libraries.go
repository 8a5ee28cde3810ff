package model

// libraryConducts describes the functions of other modules whose code is deterministic
// for reasons that a proof cannot see. It reads the code of all others.
var libraryConducts = []table[Conduct]{
	{"github.com/detvet/detvet/detkey", conducts{{"*", computes}}},
	{"golang.org/x/sync/errgroup", conducts{
		{"Group.Go", Conduct{Does: Spawns, With: 1}},
		{"Group.Wait Group.SetLimit WithContext", syncs},
	}},
	{"github.com/google/uuid", conducts{{"New NewString NewRandom NewUUID NewV6 NewV7", reads(ByChance)}}},
	{"github.com/pkg/errors github.com/cockroachdb/errors", conducts{{"New Errorf Wrap* With* Cause Is", computes}}}, // only %+v prints the stack that they keep
	{"k8s.io/apimachinery/pkg/util/sets", conducts{{"List *.List *.UnsortedList", makes}}},

	// Encoders.
	{"gopkg.in/yaml go.yaml.in/yaml sigs.k8s.io/yaml github.com/ghodss/yaml github.com/goccy/go-yaml github.com/BurntSushi/toml github.com/pelletier/go-toml " +
		"github.com/segmentio/encoding/json github.com/ethereum/go-ethereum/rlp", conducts{
		{"Marshal EncodeToBytes", computes},
		{"NewEncoder Encoder.* Encode Unmarshal DecodeBytes", acts},
	}},
	{"google.golang.org/protobuf/proto github.com/json-iterator/go github.com/bytedance/sonic github.com/fxamacker/cbor github.com/vmihailenco/msgpack " +
		"go.mongodb.org/mongo-driver/bson", conducts{
		{"Marshal MarshalIndent MarshalOptions.Marshal API.Marshal API.MarshalIndent EncMode.Marshal", Conduct{Unsure: true}},
		{"Unmarshal UnmarshalOptions.Unmarshal API.Unmarshal Merge", acts},
		{"Equal Clone Size Config* *.EncMode CoreDetEncOptions CanonicalEncOptions CTAP2EncOptions", computes},
	}},
	{"google.golang.org/protobuf/internal/impl", conducts{{"Export.EnumStringOf", computes}}},
	{"google.golang.org/protobuf/encoding/protojson google.golang.org/protobuf/encoding/prototext", conducts{
		{"Marshal Format MarshalOptions.*", reads(ByBuild)},
		{"Unmarshal UnmarshalOptions.*", acts},
	}},

	// Logs and metrics.
	{"go.uber.org/zap github.com/rs/zerolog github.com/rs/zerolog/log github.com/sirupsen/logrus k8s.io/klog github.com/go-logr/logr cosmossdk.io/log go.temporal.io/sdk/log", conducts{
		{"Fatal* Exit* *.Fatal *.Fatalf *.Fatalw *.Fatalln", quits},
		{"Panic* *.Panic *.Panicf *.Panicw *.Panicln", acts},
		{"*", logging},
	}},
	{"github.com/prometheus/client_golang/prometheus github.com/prometheus/client_golang/prometheus/promauto github.com/hashicorp/go-metrics github.com/armon/go-metrics " +
		"github.com/go-kit/kit/metrics github.com/uber-go/tally go.opentelemetry.io/otel/metric go.opentelemetry.io/otel/attribute go.opentelemetry.io/otel/trace " +
		"go.temporal.io/sdk/internal/common/metrics github.com/cosmos/cosmos-sdk/telemetry", conducts{
		{"Now", reads(ByClock)},
		{"*", logging},
	}},

	// Workflows. What these return comes from the history when a workflow is replayed.
	{"go.temporal.io/sdk/workflow go.uber.org/cadence/workflow", conducts{
		{"ExecuteActivity ExecuteLocalActivity ExecuteChildWorkflow NewContinueAsNewError* SideEffect* MutableSideEffect* SetQueryHandler*", Conduct{Does: Acts, Remote: true}},
		{"GetLogger GetMetricsHandler GetMetricsScope", logging},
		{"IsReplaying", reads(ByProcess)},
		{"With* GetInfo Now DeterministicKeys*", computes},
		{"*", acts},
	}},
	{"go.temporal.io/sdk/internal go.temporal.io/sdk/internal/common/workflowcontext go.uber.org/cadence/internal", conducts{
		{"Context.* Future.IsReady *.Error *.Unwrap *.GetName ApplicationError.Type", computes},
		{"HeaderReader.* HeaderWriter.* WorkflowInboundInterceptor.* WorkflowOutboundInterceptor.* WorkflowInboundInterceptorBase.* WorkflowOutboundInterceptorBase.*", acts},
		{"Future.* ChildWorkflowFuture.* NexusOperationFuture.* NexusClient.* Settable.* Channel.* ReceiveChannel.* SendChannel.* Selector.* WaitGroup.* Mutex.* Semaphore.* " +
			"ApplicationError.* CanceledError.* TimeoutError.* PanicError.* ActivityError.* SearchAttributes.Get* *.ValueSet *.ValueUnset", acts},
	}},
	{"go.temporal.io/sdk/temporal", conducts{{"*", computes}}},
	{"go.temporal.io/sdk/converter", conducts{ // a replay does not compare the bytes of payloads
		{"GetDefaultDataConverter", computes},
		{"EncodedValue.* EncodedValues.* DataConverter.* CodecDataConverter.* PayloadCodec.* New*", acts},
	}},

	// Chains. To read a store costs gas, so even that is an effect.
	{"github.com/cosmos/cosmos-sdk/types", conducts{
		{"Context.Logger", logging},
		{"Context.Done Context.Err Context.Deadline", reads(ByTiming)},
		{"Context.KVStore Context.TransientStore Context.CacheContext EventManager.* EventManagerI.* *.Sort *.Swap *.Reset *.MarshalTo *.MarshalToSizedBuffer " +
			"*.Unmarshal *.UnmarshalJSON *.UnmarshalYAML", acts},
		{"Context.* UnwrapSDKContext WrapSDKContext AccAddress* ValAddress* ConsAddress* MustAccAddressFromBech32 " +
			"Address.* AccAddress.* ValAddress.* ConsAddress.* Coin.* Coins.* DecCoin.* DecCoins.* NewCoin* NewInt64* NewDecCoin* ParseCoin* ParseDecCoin* ValidateDenom " +
			"GetConfig Config.Get* VerifyAddressFormat MsgTypeURL NewEvent NewAttribute", computes},
	}},
	{"cosmossdk.io/errors", conducts{{"Register* New", acts}, {"*", computes}}},
	{"cosmossdk.io/math", conducts{
		{"*.Unmarshal *.UnmarshalJSON *.UnmarshalAmino *.MarshalTo LegacyDec.Set* *.AddMut *.SubMut *.MulMut *.QuoMut *.NegMut *.AbsMut *.PowerMut *.MulIntMut *.MulInt64Mut " +
			"*.QuoIntMut *.QuoInt64Mut *.MulTruncateMut *.MulRoundUpMut *.QuoTruncateMut *.QuoRoundupMut", acts},
		{"*", computes},
	}},
	{"cosmossdk.io/core/address", conducts{{"*", computes}}},
	{"cosmossdk.io/store/types cosmossdk.io/store/prefix cosmossdk.io/core/store cosmossdk.io/core/event cosmossdk.io/core/gas cosmossdk.io/core/header " +
		"cosmossdk.io/core/comet cosmossdk.io/collections cosmossdk.io/collections/codec cosmossdk.io/collections/indexes github.com/cosmos/cosmos-db " +
		"github.com/cosmos/cosmos-sdk/store/types github.com/cosmos/cosmos-sdk/store/prefix github.com/cosmos/cosmos-sdk/codec/types " +
		"github.com/cosmos/cosmos-sdk/types/query github.com/cosmos/cosmos-sdk/codec/unknownproto github.com/cosmos/gogoproto/types/any", conducts{
		{"Join* NewPrefix* PrefixEndBytes Pair.* Triple.*", computes},
		{"*", acts},
	}},
	{"github.com/cosmos/cosmos-sdk/codec", conducts{
		{"*.UnmarshalJSON *.MustUnmarshalJSON *.UnmarshalInterfaceJSON", actsBy(ByOrder)}, // of two fields of one oneof, map order picks one
		{"*", acts},
	}},
	{"github.com/cosmos/gogoproto/jsonpb google.golang.org/protobuf/reflect/protodesc", conducts{{"AnyResolver.* Resolver.*", computes}}},
	{"github.com/cosmos/cosmos-sdk/runtime", conducts{{"KVStoreAdapter", computes}}},
	{"github.com/cosmos/gogoproto/proto", conducts{{"Marshal", Conduct{Unsure: true}}, {"Unmarshal Register*", acts}, {"MessageName EnumName CompactTextString Equal Clone", computes}}},
	{"google.golang.org/grpc/status google.golang.org/grpc/codes", conducts{{"Error Errorf New Newf Code Code.String", computes}}},
}
