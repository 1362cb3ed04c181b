package models

import "encoding/json"

// Listing is how far a system's list has been read.
type Listing struct {
	Pages     int             `json:"pages"`
	Cursor    json.RawMessage `json:"cursor,omitempty"`
	Landmark  uint64          `json:"landmark,omitempty"` // the keys of an earlier page, to tell a listing that goes round
	Fruitless int             `json:"fruitless,omitempty"`
	Rows      int             `json:"rows,omitempty"`   // on its pages, whether they count or not
	Widest    int             `json:"widest,omitempty"` // the most on one page
	Last      Page            `json:"last,omitzero"`    // the last page that had any
}

// Page is what a page of a listing held, and what it said of the rest. A number that it didn't give is 0.
type Page struct {
	Keys  uint64 `json:"keys,omitempty"` // a digest
	Rows  int    `json:"rows,omitempty"`
	Size  int    `json:"size,omitempty"` // of a full page
	Total int    `json:"total,omitempty"`
	Pages int    `json:"pages,omitempty"`
	More  bool   `json:"more,omitempty"`  // it says that there are more
	Final bool   `json:"final,omitempty"` // it says that there are none
	Links bool   `json:"links,omitempty"` // it names a next page
}
