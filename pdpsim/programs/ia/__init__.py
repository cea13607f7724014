"""The interactive activation model of reading (McClelland and Rumelhart, 1981)."""
