package models

import "time"

// Why someone was not let in, or a user was not made.
const (
	SignInNeeded   Code = "sign_in_needed"
	TokenNeeded    Code = "token_needed"
	PasswordWrong  Code = "password_wrong"
	TooManyGuesses Code = "too_many_guesses"
	PasswordShort  Code = "password_short" // least
	EmailInvalid   Code = "email_invalid"
	RoleUnknown    Code = "role_unknown"
	UserExists     Code = "user_exists"
	UserUnknown    Code = "user_unknown"
	SetupClosed    Code = "setup_closed"
)

// User is a person who may sign in.
type User struct {
	ID           int64
	Email        string // in lower case
	PasswordHash string
	Role         Role
	CreatedAt    time.Time
	Invited      bool // and has yet to choose a password
	Disabled     bool
	Identity     *string // issuer and subject, once they have used single sign-on
	Language     string  // empty until their browser has told it
	SignedInAt   *time.Time
	// PasswordMakers made the link at which the password was reset. They count until MakersUntil.
	PasswordMakers Makers
	MakersUntil    *time.Time
}

// Actor is the user as the author of an action.
func (u User) Actor() Actor { return Actor{Name: u.Email, Role: u.Role, IsUser: true} }

// APIToken lets a program act as its user.
type APIToken struct {
	ID        int64
	Hash      []byte
	UserID    int64
	Name      string // what it is for
	Ending    string // its last characters, to know it by
	Makers    Makers
	CreatedAt time.Time
	UsedAt    *time.Time // to the minute
}
