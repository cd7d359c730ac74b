"""The Streamlit app. It uses the public API alone."""
