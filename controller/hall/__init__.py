"""Many tables on one page. Tables report over MQTT, and never depend on it."""
