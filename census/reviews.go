package census

import "database/sql"

func addBuiltInReviews(*sql.Tx) error { return nil }
