package tree

import (
	"encoding/binary"
	"slices"
)

// Fold lower-cases the ASCII letters of text into buffer, so that offsets stay as they were.
// Every byte of a repository passes through it, hence eight at a time.
func Fold(buffer, text []byte) []byte {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	buffer = slices.Grow(buffer[:0], len(text))[:len(text)]
	i := 0
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[i:])
		low := word &^ highs
		upper := (low + (0x80-'A')*ones) &^ (low + (0x7f-'Z')*ones) &^ word & highs
		binary.LittleEndian.PutUint64(buffer[i:], word|upper>>2)
	}
	for ; i < len(text); i++ {
		buffer[i] = text[i]
		if 'A' <= text[i] && text[i] <= 'Z' {
			buffer[i] += 'a' - 'A'
		}
	}
	return buffer
}
