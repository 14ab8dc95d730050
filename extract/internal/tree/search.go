package tree

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// Index is strings.Index for whole files, where a needle's first letter is too common to search by.
func Index(text, needle string) int {
	return index(text, needle, 0, func(a, b string) bool { return a == b })
}

// IndexFold is Index without regard to the case of ASCII letters.
func IndexFold(text, needle string) int { return index(text, needle, caseBits, equalFold) }

// Count returns how often find, which is Index or IndexFold, finds a needle that is not empty.
func Count(text, needle string, find func(text, needle string) int) int {
	count := 0
	for at := find(text, needle); at >= 0; at = find(text, needle) {
		count, text = count+1, text[at+len(needle):]
	}
	return count
}

const (
	lowBits  = 0x0101010101010101
	highBits = 0x80 * lowBits
	caseBits = 0x20 * lowBits
)

// index tries eight places at a time, and compares only those where the needle's first and last bytes fit.
// In that first test, it takes the bits of ignored to be set.
func index(text, needle string, ignored uint64, equal func(a, b string) bool) int {
	if needle == "" {
		return 0
	}
	data, size := unsafe.Slice(unsafe.StringData(text), len(text)), len(needle)
	first, last := uint64(needle[0])*lowBits|ignored, uint64(needle[size-1])*lowBits|ignored
	at := 0
	for ; at+size+7 <= len(data); at += 8 {
		var fits uint64
		at, fits = nextFit(data[:len(data)-size+1], data[size-1:], at, first, last, ignored)
		for ; fits != 0; fits &= fits - 1 {
			if start := at + bits.TrailingZeros64(fits)/8; equal(text[start:start+size], needle) {
				return start
			}
		}
		if at+size+7 > len(data) {
			break
		}
	}
	for ; at+size <= len(text); at++ {
		if equal(text[at:at+size], needle) {
			return at
		}
	}
	return -1
}

// nextFit returns the next eight places among which one may fit, with a high bit for each such place.
func nextFit(starts, ends []byte, at int, first, last, ignored uint64) (int, uint64) {
	for ; at+8 <= len(starts); at += 8 {
		differs := (binary.LittleEndian.Uint64(starts[at:at+8]) | ignored) ^ first
		differs |= (binary.LittleEndian.Uint64(ends[at:at+8]) | ignored) ^ last
		if fits := (differs - lowBits) &^ differs & highBits; fits != 0 {
			return at, fits
		}
	}
	return at, 0
}

func equalFold(a, b string) bool {
	for i := range len(a) {
		if lower := a[i] | 0x20; a[i] != b[i] && (lower != b[i]|0x20 || lower < 'a' || lower > 'z') {
			return false
		}
	}
	return true
}
