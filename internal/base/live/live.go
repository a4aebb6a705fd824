// Package live is what the browser and the reader agree on to read a tab that stays open.
//
// The reader honours these attributes only when it is given a [Tab], so no converted
// page can give itself the IDs of a tab.
package live

// The attributes that a tab's capture writes, having dropped any that the page wrote.
const (
	// KeyAttribute identifies a link or a control within its tab.
	KeyAttribute = "awr-key"
	// KindAttribute is "link", "button", "input" or "select".
	KindAttribute = "awr-kind"
	// NameAttribute is its name, which the tab alone works out, for reads, snapshots and replies.
	NameAttribute = "awr-name"
	// StateAttribute lists the states that its own attributes do not show, such as "collapsed" or "covered".
	StateAttribute = "awr-state"
	// ValueAttribute is the choice of a combo box that the page has built.
	ValueAttribute = "awr-value"
	// CodeAttribute is the text that a code editor or a terminal draws.
	CodeAttribute = "awr-code"
	// DialogAttribute marks an open dialog.
	DialogAttribute = "awr-dialog"
)

// Tab is what the reader asks of the tab that it reads.
type Tab interface {
	// ID returns the ID of the element with a key, or "" for a key that is unknown.
	ID(key string) string
	// Mask returns text without the tab's secrets.
	Mask(text string) string
}
