package mapiter

import (
	"math/big"

	"example.com/cases/in"
)

func LeakyBigPolynomial() in.Result {
	sum, base := new(big.Int), big.NewInt(31)
	for _, n := range in.Counts() { // want `reaches the hash`
		sum.Add(sum.Mul(sum, base), big.NewInt(int64(n)))
	}
	return in.Hash(sum.String())
}

func shiftIn(bits *big.Int, n int) { bits.Or(bits.Lsh(bits, 8), big.NewInt(int64(n))) }

func LeakyBigShiftInAHelper() in.Result {
	var bits big.Int
	for _, n := range in.Counts() { // want `reaches the hash`
		shiftIn(&bits, n)
	}
	return in.Hash(string(bits.Bytes()))
}

func CleanBigSumOfProducts() in.Result {
	sum, product := new(big.Int), new(big.Int)
	for k, n := range in.Counts() {
		product.SetInt64(int64(n))
		product.Mul(product, big.NewInt(int64(len(k))))
		sum.Add(sum, product)
	}
	return in.Hash(sum.String())
}

func CleanBigProductWithAModulus() in.Result {
	product, prime := big.NewInt(1), big.NewInt(1000003)
	for k := range in.Counts() {
		product.Mul(product, new(big.Int).SetBytes([]byte(k)))
		product.Mod(product, prime)
	}
	return in.Hash(product.Text(16))
}

type bigCoins struct{ amount *big.Int }

func (c bigCoins) plus(o bigCoins) bigCoins { return bigCoins{new(big.Int).Add(c.amount, o.amount)} }

func CleanBigSumInAWrapper() in.Result {
	total := bigCoins{new(big.Int)}
	for _, n := range in.Counts() {
		total = total.plus(bigCoins{big.NewInt(int64(n))})
	}
	return in.Hash(total.amount.String())
}

func CleanBigSumOfNewNumbers() in.Result {
	total := big.NewRat(0, 1)
	for k, n := range in.Counts() {
		total = new(big.Rat).Add(total, big.NewRat(int64(n), int64(len(k))))
	}
	return in.Hash(total.String())
}

func CleanBigMaximum() in.Result {
	most := new(big.Int)
	for _, n := range in.Counts() {
		if x := big.NewInt(int64(n)); x.Cmp(most) > 0 {
			most.Set(x)
		}
	}
	return in.Hash(most.String())
}

func CleanBigSetOfBits() in.Result {
	bits := new(big.Int)
	for _, n := range in.Counts() {
		bits.SetBit(bits, n, 1)
	}
	return in.Hash(bits.String())
}

func CleanBigSumsByGroup() in.Result {
	sums := map[int]*big.Int{3: new(big.Int), 4: new(big.Int)}
	for k, n := range in.Counts() {
		sums[len(k)].Add(sums[len(k)], big.NewInt(int64(n)))
	}
	return in.Hash(sums[3].String(), sums[4].String())
}
