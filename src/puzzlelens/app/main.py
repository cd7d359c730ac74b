"""The script that Streamlit runs for each visit and each change."""

import streamlit as st

from puzzlelens.app import book_page, practice_page, solve_page, widgets, xray_page

st.set_page_config("puzzlelens", layout="wide", page_icon=widgets.logo())
widgets.style()
solve = st.Page(solve_page.show, title="Solve", url_path="solve", default=True)
pages = [
    solve,
    st.Page(book_page.show, title="Book", url_path="book"),
    st.Page(xray_page.show, title="X-ray", url_path="xray"),
    st.Page(practice_page.show, title="Practice", url_path="practice"),
]
page = st.navigation(pages, position="top")
if solve_page.take_paste() and page.title not in ("Solve", "X-ray"):
    st.switch_page(solve)
page.run()
