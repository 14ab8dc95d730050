// Package data embeds what an installed binary needs to work outside the checkout.
package data

import "embed"

// FS holds the folders rules, locks, reviews, datasets and demo.
//
//go:embed rules locks reviews datasets demo
var FS embed.FS
