package bitpack

// A Version is one of the wire format. Each extends the one before, so one
// function codes a value for all of them.
type Version uint8

// The versions.
const (
	Version1 Version = iota + 1
	Version2

	Newest = Version2
)

// A VersionError says that a writer of version 1 was given something that needs version 2.
type VersionError struct{ Feature string }

func (e *VersionError) Error() string { return "version 2 is needed for " + e.Feature }

// Extended reports whether c has the fields of version 2.
func (c *Coder) Extended() bool { return c.Version >= Version2 }

// Need fails a coder of version 1, naming the feature that it cannot carry.
func (c *Coder) Need(feature string) {
	if !c.Extended() {
		c.Fail(&VersionError{feature})
	}
}

// Extension reports whether fields follow that only version 2 has. There it
// codes a flag. Version 1 has no flag, and fails if the fields are used:
//
//	if c.Extension(wall.Top != 0, "low cover") {
//		c.Floats(&wall.Top)
//	}
func (c *Coder) Extension(used bool, feature string) bool {
	if c.Extended() {
		return c.Flag(used)
	}
	if used && !c.Reading {
		c.Need(feature)
	}
	return false
}
