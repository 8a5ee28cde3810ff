// Package chains changes the state of Cosmos and Ethereum chains.
package chains

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"

	"cosmossdk.io/collections"
	"cosmossdk.io/core/event"
	"cosmossdk.io/core/store"
	"cosmossdk.io/store/prefix"
	storetypes "cosmossdk.io/store/types"
	abci "github.com/cometbft/cometbft/abci/types"
	"github.com/cometbft/cometbft/crypto/merkle"
	"github.com/cosmos/cosmos-sdk/codec"
	sdk "github.com/cosmos/cosmos-sdk/types"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/rlp"
)

func writeEach(s store.KVStore, balances map[string][]byte) error {
	for owner, balance := range balances { // want `error: .* reaches the chain's state, by s.Set`
		if err := s.Set([]byte(owner), balance); err != nil {
			return err
		}
	}
	return nil
}

func writeSorted(s store.KVStore, balances map[string][]byte) {
	for _, owner := range slices.Sorted(maps.Keys(balances)) {
		_ = s.Set([]byte(owner), balances[owner])
	}
}

func writeOne(s store.KVStore, balances map[string][]byte, wanted string) {
	for owner, balance := range balances {
		if owner == wanted {
			_ = s.Set([]byte(owner), balance)
		}
	}
}

func writeCount(s storetypes.KVStore, balances map[string]byte) {
	var total byte
	for _, balance := range balances {
		total += balance
	}
	s.Set([]byte("total"), []byte{total})
}

type keeper struct {
	key      storetypes.StoreKey
	codec    codec.BinaryCodec
	balances collections.Map[string, uint64]
	owners   collections.Item[[]string]
}

func (k keeper) remove(ctx sdk.Context, owner string) {
	prefix.NewStore(ctx.KVStore(k.key), []byte("owners/")).Delete([]byte(owner))
}

func (k keeper) removeEach(ctx sdk.Context, owners map[string]bool) {
	for owner := range owners { // want `error: .* reaches the chain's state`
		k.remove(ctx, owner)
	}
}

func (k keeper) storeJSON(ctx sdk.Context, owners map[string]bool) {
	data, _ := json.Marshal(slices.Collect(maps.Keys(owners))) // want `error: .* reaches the chain's state`
	ctx.KVStore(k.key).Set([]byte("owners"), data)
}

func (k keeper) storeMapAsJSON(ctx sdk.Context, owners map[string]bool) {
	data, _ := json.Marshal(owners)
	ctx.KVStore(k.key).Set([]byte("owners"), data)
}

func (k keeper) marshal(attributes map[string]string) []byte {
	var e abci.Event
	for key, value := range attributes { // want `error: .* reaches the bytes that a chain's nodes must agree on, from k.codec.MustMarshal`
		e.Attributes = append(e.Attributes, abci.EventAttribute{Key: key, Value: value})
	}
	return k.codec.MustMarshal(&e)
}

func (k keeper) collect(ctx context.Context, balances map[string]uint64) {
	for owner, balance := range balances { // want `error: .* reaches the chain's state, by k.balances.Set`
		_ = k.balances.Set(ctx, owner, balance)
	}
	_ = k.owners.Set(ctx, slices.Collect(maps.Keys(balances))) // want `error: .* reaches the chain's state, by k.owners.Set`
}

func emitEach(ctx sdk.Context, paid map[string]string) {
	for owner, amount := range paid { // want `error: .* reaches the chain's events`
		ctx.EventManager().EmitEvent(sdk.NewEvent("paid", sdk.NewAttribute(owner, amount)))
	}
}

func emitAttributes(ctx context.Context, events event.Manager, paid map[string]string) error {
	var attributes []event.Attribute
	for owner, amount := range paid { // want `error: .* reaches the chain's events, by events.EmitKV`
		attributes = append(attributes, event.Attribute{Key: owner, Value: amount})
	}
	return events.EmitKV(ctx, "paid", attributes...)
}

func emitTheSame(ctx sdk.Context, paid map[string]string) {
	for range paid {
		ctx.EventManager().EmitEvent(sdk.NewEvent("paid"))
	}
}

type application struct {
	abci.BaseApplication
	pool map[string][]byte
}

func (a *application) FinalizeBlock(context.Context, *abci.RequestFinalizeBlock) (*abci.ResponseFinalizeBlock, error) {
	reply := new(abci.ResponseFinalizeBlock)
	for _, tx := range a.pool { // want `error: .* reaches the reply to the consensus engine that FinalizeBlock returns`
		reply.TxResults = append(reply.TxResults, &abci.ExecTxResult{Data: tx})
	}
	return reply, nil
}

// Only one node prepares a proposal, so it may choose any order.
func (a *application) PrepareProposal(context.Context, *abci.RequestPrepareProposal) (*abci.ResponsePrepareProposal, error) {
	return &abci.ResponsePrepareProposal{Txs: slices.Collect(maps.Values(a.pool))}, nil
}

func (a *application) root() []byte {
	return merkle.HashFromByteSlices(slices.Collect(maps.Values(a.pool))) // want `error: .* reaches the hash in merkle.HashFromByteSlices`
}

type header struct {
	Signers []string
	Seen    []string `rlp:"-"`
}

func encode(w io.Writer, signers map[string]bool) error {
	return rlp.Encode(w, header{Signers: slices.Collect(maps.Keys(signers))}) // want `warning: .* reaches the encoder in rlp.Encode`
}

func encodeAndHash(signers map[string]bool) []byte {
	data, _ := rlp.EncodeToBytes(slices.Collect(maps.Keys(signers))) // want `error: .* reaches the hash in crypto.Keccak256`
	return crypto.Keccak256(data)
}

func encodeSkipped(signers map[string]bool) ([]byte, error) {
	return rlp.EncodeToBytes(header{Seen: slices.Collect(maps.Keys(signers))})
}

func keccak(code map[string][]byte) common.Hash {
	return crypto.Keccak256Hash(slices.Collect(maps.Values(code))...) // want `error: .* reaches the hash in crypto.Keccak256Hash`
}

func keccakEach(code map[string][]byte) map[string][]byte {
	sums := map[string][]byte{}
	for name, bytes := range code {
		sums[name] = crypto.Keccak256(bytes)
	}
	return sums
}
