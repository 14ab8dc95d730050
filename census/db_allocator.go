package census

/*
extern int sqlite3_config(int, ...);

static void stop_counting_memory(void) {
	const int SQLITE_CONFIG_MEMSTATUS = 9;
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}
*/
import "C"

// SQLite counts its memory under one lock, on which a report's queries would wait for each other.
// The driver has no option for it, and it can be set only before the first connection.
func init() { C.stop_counting_memory() }
