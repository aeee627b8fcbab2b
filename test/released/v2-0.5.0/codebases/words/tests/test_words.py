import unittest

from words import initials


class Initials(unittest.TestCase):
    def test_two_words(self):
        self.assertEqual(initials("north star"), "NS")
