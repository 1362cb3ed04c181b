package models

import "time"

// Version is a config that has run.
type Version struct {
	ID       int64
	Digest   string
	File     string // empty for a stored one
	Text     string // with ${secret:NAME} in the place of any that it spelled out
	Included string // the files that it includes, likewise, and its schemas, each under its name
	// Uses has, for each of its secrets, the addresses to which it sends that.
	Uses      map[string][]string `gorm:"serializer:json"`
	Restores  int64               // the version that it goes back to, if it does
	Author    string
	Reason    string
	CreatedAt time.Time `gorm:"default:now()"`
}

// TableName is for GORM.
func (Version) TableName() string { return "config_versions" }

// Draft is what an admin has changed and not yet published.
type Draft struct {
	Author string `gorm:"primaryKey"`
	Base   int64  // the version that it was made from
	Text   string
}

// Secret is a value of ${secret:NAME}, for one address.
type Secret struct {
	Name      string `gorm:"primaryKey"`
	Address   string `gorm:"primaryKey"` // empty until it is tied to one
	Sealed    []byte
	EnteredBy string
	EnteredAt time.Time
}

// Why a config is not published, or a secret not kept.
const (
	ConfigChanged  Code = "config_changed"   // author, version
	ConfigIsFile   Code = "config_is_file"   // file
	ConfigTooLarge Code = "config_too_large" // limit
	DraftChanged   Code = "draft_changed"
	MayForget      Code = "may_forget"      // rules: as they were spelled
	LastUnreadable Code = "last_unreadable" // file
	SecretUnnamed  Code = "secret_unnamed"
	SecretEmpty    Code = "secret_empty"
	SecretInUse    Code = "secret_in_use"
)
