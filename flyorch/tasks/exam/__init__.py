"""Tasks made by putting bugs into small, correct programs. A seed derives a whole paper of them.

Task names are stored in runs and quoted on challenge cards. So a change to the programs, or to how
bugs are chosen, needs new names: the tests hold the present papers to a hash.
"""
