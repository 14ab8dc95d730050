package extract

import (
	"encoding/json"
	"fmt"
)

// Hint names one of the four tool annotations, as the protocol spells it.
type Hint string

// The four hints.
const (
	ReadOnly    Hint = "readOnlyHint"
	Destructive Hint = "destructiveHint"
	Idempotent  Hint = "idempotentHint"
	OpenWorld   Hint = "openWorldHint"
)

// AllHints returns the four hints in the specification's order.
func AllHints() []Hint { return []Hint{ReadOnly, Destructive, Idempotent, OpenWorld} }

// Value is the state of one hint. Unknown means that it could not be worked out, Unset that it is absent.
type Value uint8

// The states of a hint.
const (
	Unset Value = iota
	False
	True
	Unknown
)

// String returns "unset", "false", "true" or "unknown".
func (v Value) String() string { return [...]string{"unset", "false", "true", "unknown"}[v] }

// MarshalJSON writes true, false, "unknown" or null.
func (v Value) MarshalJSON() ([]byte, error) {
	return []byte([...]string{"null", "false", "true", `"unknown"`}[v]), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (v *Value) UnmarshalJSON(data []byte) error {
	var raw any
	if err := json.Unmarshal(data, &raw); err != nil {
		return err
	}
	switch raw {
	case nil:
		*v = Unset
	case false:
		*v = False
	case true:
		*v = True
	case "unknown":
		*v = Unknown
	default:
		return fmt.Errorf(`a hint is true, false or "unknown", not %s`, data)
	}
	return nil
}

// Hints holds the hints that are not unset; looking up any other gives Unset.
type Hints map[Hint]Value

// Origin says where a hint's value comes from.
type Origin string

// The origins of a hint.
const (
	OriginAuthor     Origin = "author"      // written for this tool
	OriginPreset     Origin = "preset"      // written by the author in a shared constant or helper
	OriginSDKDefault Origin = "sdk_default" // filled in by the SDK
	OriginDropped    Origin = "dropped"     // declared, then lost by the project's code or by the SDK
)

// Provenance explains one hint of one tool.
type Provenance struct {
	// Origin is empty when the hint is unknown and was not seen to be written.
	Origin Origin `json:"origin,omitempty"`
	// Evidence runs from where the value is written to the registration.
	Evidence []Step `json:"evidence"`
	// Variants lists the values of a hint that depends on a mode.
	Variants []Variant `json:"variants,omitempty"`
}

// Step is one link in a chain of evidence.
type Step struct {
	Location
	Role Role `json:"role"`
}

// Role says what happens to a hint at a Step.
type Role string

// The roles of a step.
const (
	RoleWritten      Role = "written"        // the value is spelled out here
	RoleUsed         Role = "used"           // the preset that holds it is used here
	RolePassed       Role = "passed"         // it goes into a helper here
	RoleDropped      Role = "dropped"        // the project's code loses it here
	RoleDroppedBySDK Role = "dropped_by_sdk" // this SDK version does not send it
	RoleInjected     Role = "injected"       // the SDK fills it in here
	RoleRegistered   Role = "registered"     // the tool reaches the SDK here
)

// Variant is the value that a hint takes when the condition at Location holds, or fails if Negated.
type Variant struct {
	Value Value `json:"value"`
	Location
	Negated bool `json:"negated,omitempty"`
	// Condition is the server's own source text.
	Condition string `json:"condition,omitempty"`
}
